"""Figures that the evidence gives through a table, a span or a rate. Each true one has a wrong twin."""

import pytest

from tests.review.checks.test_figures import claims, doubted

DISTANCES = """Table 2 Distances
Amenity By road (m) By the link (m) Time (mins)
Primary school 1,650 580 2
Railway station 750 n/a 3
High school 2,900 1,850 7
"""
FLOWS = """Table 3 Traffic counts
Road 24hr HGV% Mean speed (mph)
Mill Road northbound 4,712 6.8 31.4
Mill Road two-way 9,367 6.1 -
"""
PARKING = "Table 4 Parking\nUnit Car (Blue Badge) Cycle spaces\nWarehouse 388 (20) 70\nOffice 78 (4) 16\n"
RATES = "Cycle parking for employment uses (per sqm GIA)\nOffice 1 per 100\nWarehouse 1 per 400\n"


@pytest.mark.parametrize(
    ("evidence", "text", "true", "wrong"),
    [
        (DISTANCES, "The high school is {} away by road.", "2.9 km", "2.6 km"),
        (DISTANCES, "The railway station is {} away.", "750 m", "750 km"),
        (FLOWS, "Mill Road has about {} a day.", "9,400 vehicles", "7,400 vehicles"),
        (FLOWS, "Northbound, almost {} of the traffic is HGVs.", "7%", "9%"),
        (PARKING, "The warehouse has {}.", "70 cycle spaces", "60 cycle spaces"),
        (RATES, "A warehouse needs a space for every {}.", "400 sq m", "400 sq ft"),
        ("A count (0700-1900) found 87 cycles.", "The count found 87 cycles in {}.", "12 hours", "10 hours"),
        ("Cycling is banned between 10am and 4pm.", "Cycling is banned for {}.", "six hours", "four hours"),
        ("The gate is locked 22:30 to 06:00.", "The gate is locked for {}.", "7.5 hours", "6.5 hours"),
        ("The gate is open 00:00-24:00.", "The gate is open for {}.", "24 hours", "12 hours"),
        ("It adds 2no. 28-bed wards.", "It adds two {} wards.", "28-bed", "38-bed"),
        ("It is a 60-bed care home.", "It is a {} care home.", "60-bed", "90-bed"),
        ("Spaces in TOTAL 120. The site is flat.", "There are {}.", "120 spaces", "130 spaces"),
        (
            "Car spaces (Blue Badge): 388(20).",
            "There are {}.",
            "20 Blue Badge spaces",
            "25 Blue Badge spaces",
        ),
        ("Surveys will be repeated biennially.", "Surveys are every {}.", "two years", "three years"),
        (
            "Signals are needed above 8,000 vehicles or 35mph.",
            "Signals have thresholds ({} and 35 mph).",
            "8,000",
            "6,000",
        ),
        (
            "It makes 96 trips in the peak hour. Priority is due below 2,000 vehicles a day.",
            "There are 96 trips in the peak hour, well under the {} for priority.",
            "2,000",
            "3,000",
        ),
        (
            "Unit 1 has 58 spaces. Unit 2 has 24 spaces.",
            "There are 58 spaces at Unit 1 and {} at Unit 2.",
            "24",
            "36",
        ),
    ],
)
def test_the_true_figure_passes_and_its_twin_is_doubted(evidence, text, true, wrong):
    assert doubted(text.format(true), evidence) == []
    assert len(doubted(text.format(wrong), evidence)) == 1


@pytest.mark.parametrize(
    "text",
    [
        "The flats meet M4(3).",
        "The target is due by year 3.",
        "Submit biennial travel surveys.",
        "It has two-bedroom flats.",
    ],
)
def test_a_number_that_only_names_something_is_not_doubted(text):
    assert doubted(text) == []


@pytest.mark.parametrize(
    ("evidence", "text"),
    [
        ("CYCLE STORES 6.9 Each house has a shed.", "There are 6.9 stores."),
        ("Peaks are at 08:00 and 17:00.", "The peaks last nine hours."),
        ("The ramp is 1 in 20.", "There are 20 ramps."),
        ("The cycle track is 3 m wide and has 2 lanes.", "The cycle track is 2 to 3 m wide."),
    ],
)
def test_a_number_of_another_sort_bears_nothing_out(evidence, text):
    assert len(doubted(text, evidence)) == 1


@pytest.mark.parametrize(
    ("evidence", "sum_", "figure", "wrong", "comes_to"),
    [
        (
            "Works cost £3.2m, and £780,000 is secured.",
            "£3,200,000 - £780,000",
            "£2,420,000",
            "£9",
            "2,420,000",
        ),
        (
            "Works for 80 flats need 1.5 and 0.25 spaces.",
            "80 flats x (1.5 + 0.25)",
            "140 spaces",
            "240 spaces",
            "140",
        ),
        (
            "Works: 7% of 100 homes, 14% of 50 flats.",
            "100 homes x 7% + 50 flats x 14%",
            "14 spaces",
            "16 spaces",
            "14",
        ),
        ("Works of 420 sq m need 1 space per 70 sqm.", "420 sq m / 70", "6 spaces", "8 spaces", "6"),
        ("The works ramp is 1 in 20, and rises 2.4 m.", "2.4 m x 20", "48 m", "40 m", "48"),
        (
            "Works of 4,650 sq m, 2,320 sq m and 935 sq m need a space per 450 sq m.",
            "4,650 sq m / 450 sq m + 2,320 sq m / 450 sq m + 935 sq m / 450 sq m",
            "20 spaces",
            "22 spaces",
            "17.5667",
        ),
    ],
)
def test_declared_sums_of_money_gradients_and_rounded_parts(evidence, sum_, figure, wrong, comes_to):
    def doubts(result):
        found = claims(f"The works need {result}.", evidence, workings=[("the works", sum_, result)])
        return [claim.doubt for claim in found]

    assert doubts(figure) == [None]
    assert doubts(wrong) == [f"“{wrong}” is given as the result of {sum_}, but that sum comes to {comes_to}."]
