import pytest

from tests.summary.samples import codes, shape


def check(source, value, unit=None):
    return shape(source, key_stats=[{"label": "A figure", "value": value, "unit": unit}])


@pytest.mark.parametrize(
    ("source", "value", "unit", "kept"),
    [
        ("It had 1,200 riders.", "1,200", None, (1200, None)),
        ("It had 1200 riders.", "1 200", None, (1200, None)),
        ("It had 1,234,567.5 of them.", 1234567.5, None, (1234567.5, None)),
        ("It rose 12 per cent.", "12%", None, (12, "%")),
        ("It rose by **12**%.", 12.0, "percent", (12, "percent")),
        ("It rose 10–12% in all.", 10, "%", (10, "%")),
        ("| Share, % |\n| 12 |", 12, "%", (12, "%")),
        ("It was 12.50 in all.", 12.5, None, (12.5, None)),
        ("It had p = .05 there.", 0.05, None, (0.05, None)),
        ("It was −5 degrees.", "-5", "°C", (-5, "°C")),
        ("It cost £3.4 million.", 3400000, "GBP", (3400000, "GBP")),
        ("It cost £3.4 million.", 3.4, "million GBP", (3.4, "million GBP")),
        ("It cost £3,400,000.", "3.4 million", None, (3400000, None)),
        ("It cost £3.4m.", "£3.4m", None, (3400000, "£")),
        ("It cost $4.1bn.", 4100000000, None, (4100000000, None)),
        ("It is 5m wide.", "5m", "m", (5, "m")),
        ("From 3 to 4 million came.", 3000000, None, (3000000, None)),
        ("It has 7 cases.", 7, "per 100 thousand", (7, "per 100 thousand")),
        ("Twenty-five shops closed.", 25, None, (25, None)),
        ("Two hundred and five came.", 205, None, (205, None)),
        ("Опросили 1 200 человек.", 1200, None, (1200, None)),
        ("Опросили 1\u202f200 человек.", "1,200", None, (1200, None)),
        ("Длина равна 1,200 км.", "1,200", "км", (1.2, "км")),
        ("Рост составил 12,5\u00a0%.", "12,5 %", None, (12.5, "%")),
        ("Рост на 12,5 процента.", 12.5, "%", (12.5, "%")),
        ("Это стоило 3,4 млн рублей.", 3400000, "руб.", (3400000, "руб.")),
        ("Пришло 1 млн 200 тыс. человек.", 1200000, None, (1200000, None)),
        ("It cost £4.2 million.", 4.2, "£m", (4.2, "£m")),
        ("It cost £4.2 million.", 4200000, "фунтов", (4200000, "фунтов")),
        ("It cost 4.2 million euros.", "€4.2m", None, (4200000, "€")),
        ("It cost USD 40k.", 40000, "$", (40000, "$")),
        ("It is 60 m long.", 60, "metres", (60, "metres")),
        ("It is 1,500 m long.", 1.5, "km", (1.5, "km")),
        ("It has 60 km of track.", 60, "км", (60, "км")),
        ("The limit is 30 km/h.", 30, "kilometres per hour", (30, "kilometres per hour")),
        ("It has 900 riders an hour.", 900, "riders per hour", (900, "riders per hour")),
        ("It has 900 riders a day.", 900, "riders/day", (900, "riders/day")),
        ("It has 5m riders.", 5000000, "riders", (5000000, "riders")),
        ("It took 3 more years.", 3, "years", (3, "years")),
        ("На двадцати трёх улицах.", 23, None, (23, None)),
    ],
)
def test_a_figure_is_found_however_it_is_written(source, value, unit, kept):
    summary = check(source, value, unit)
    assert [(stat.value, stat.unit) for stat in summary.key_stats] == [kept]
    assert summary.hallucination_risk == "low"


@pytest.mark.parametrize(
    ("source", "value", "unit"),
    [
        ("It opened in 2012.", 12, None),
        ("It rose 12.5% in all.", 12, None),
        ("It rose 12.5% in all.", 5, None),
        ("It rose 3.12% in all.", 12, None),
        ("Рост составил 12,5 %.", 12, None),
        ("Рост составил 12,5 %.", 125, None),
        ("It had 1,200 riders.", 200, None),
        ("It had 1,200 riders.", 1.2, None),
        ("Опросили 1 200 человек.", 200, None),
        ("It had 12 riders.", "12%", None),
        ("It had 12 riders.", 12, "%"),
        ("It cost 3.4 million.", "3.4 billion", None),
        ("It cost 3.4 million.", 3.4, "billion"),
        ("On 2024-03-12 at 12:30, or 12.03.2024, on the A12.[12]", 12, None),
        ("See https://example.org/12 for more.", 12, None),
        ("Someone often came.", 10, None),
        ("From 10 to 12 came.", "10-12", None),
        ("Many came.", "many", None),
        ("It cost £4.2 million.", 4.2, "GBP"),
        ("It cost £4.2 million.", 4.2, None),
        ("It cost £4.2m.", 4.2, "GBP"),
        ("It cost £4.2 million.", 4200000, "EUR"),
        ("It cost £4.2 million.", "$4.2 million", None),
        ("It is 60 m long.", 60, "km"),
        ("It is 60 m long.", "60 km", None),
        ("It is 60 m long.", 60, "riders"),
        ("It is 60 m long.", 60000000, None),
        ("It had 60 riders.", 60, "km"),
        ("It took 6 months.", 6, "years"),
        ("The limit is 30 mph.", 30, "km/h"),
        ("Это стоило 3,4 млн рублей.", 3400000, "долларов"),
        ("Nobody counted the 0.", None, None),
    ],
)
def test_a_figure_that_the_article_does_not_state_is_dropped(source, value, unit):
    summary = check(source, value, unit)
    assert (summary.key_stats, summary.hallucination_risk) == ([], "medium")
    assert (summary.grounding.figures_checked, summary.grounding.figures_dropped) == (1, 1)
    assert "figure_not_found" in codes(summary)


def test_the_scale_may_stand_in_the_label():
    stat = {"label": "Cost, in millions", "value": 4.2, "unit": "GBP"}
    assert [each.value for each in shape("It cost £4.2 million.", key_stats=[stat]).key_stats] == [4.2]
