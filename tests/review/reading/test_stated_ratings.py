"""Model-written, model-labelled sentences, each read as the prose of Junctions."""

import pytest

from reviewchain.review.reading.stated_ratings import OVERALL, contradictions, ratings_of
from tests.report import samples

# Overall red; Cycle Parking green; Cycle Routes red; Junctions and the rest amber
RATINGS = ratings_of(samples.review())

WRONG = """\
Rating: GREEN
**Rating:** GREEN
**Rating**: 🟢 **Green** – no concerns
*Rating — green*
Rating = red
RAG status: Green
RAG rating: GREEN (acceptable)
Rating: GREEN Provision is good.
Rating:\\n\\n**GREEN**
**Rating**\\n\\nGREEN
**GREEN**
**GREEN** – the entrance is safe.
Assessment: GREEN
Verdict: red.
Junctions: GREEN
**Junctions (GREEN)**
| Junctions | GREEN | Fine |
| Rating | Green |
This aspect is rated green.
This aspect is GREEN.
It is therefore rated as **red** because of the corners.
The design is rated 'green'.
The design is rated “green” overall.
We rate this aspect green.
We would rate the junctions as green.
We have rated it green.
The rating is green.
The rating for this aspect is therefore GREEN.
The rating for Junctions remains red.
This merits a rating of green.
This earns a green rating.
A red rating is warranted.
The entrance is assessed as green.
This is a green-rated aspect.
No crossing is shown so it is rated red.
The entrance does not comply and is rated red.
Unlike Cycle Parking, it is rated green.
Despite the applicant's audit, this aspect is rated green.
The right turn is unprotected, so Junctions is rated red.
The right turn is unprotected, which justifies a red rating.
Overall Rating: GREEN
Overall rating: AMBER
The application is rated green overall.
Cycle Routes is rated amber.
Cycle Parking and Cycle Routes are rated red.
On balance this aspect merits a red assessment.
For these reasons the aspect receives a red.
This leaves junctions at red.
That puts this aspect in the red category.
The aspect has been downgraded from amber to red.
The rating would be amber with a crossing, but as submitted it is red.
The rating is not amber but red.
Although the TA claims compliance, our assessment is red.
Because the applicant shows no crossing this aspect is rated red.
The shortfall against the council's standard justifies a red rating.
The scheme is rated red for junctions.
This is rated red by the group.
Overall the scheme is green.
Rating:&nbsp;GR&#69;EN"""

RIGHT = """\
The red line boundary follows the green corridor past an amber signal.
Rating: AMBER
This aspect is rated amber, not green.
It is rated amber rather than red.
The overall rating is red.
Overall Rating: RED
This contributes to the overall red rating.
This adds to the red rating for the application.
The application is rated red overall.
Overall, this aspect is rated amber.
Cycle Parking is rated green.
Cycle Routes, discussed above, is rated red.
Unlike Cycle Parking (rated green), this needs work.
The red rating for Cycle Routes has the same cause.
Parking provision is rated green.
Two other aspects are rated red or green.
It cannot be rated green.
It is not rated red, since conditions can mend it.
It would be rated green if the corners were tightened.
To achieve a green rating, tighten the corners.
The corners prevent a green rating.
A green rating would need a parallel crossing.
The right turn is rated red under the Junction Assessment Tool.
Three movements score red in the JAT.
The JAT gives the junction a red rating.
The applicant rated the junction green.
The applicant's audit gives it a green rating.
The Transport Assessment rates the entrance green.
It borders a highly rated green space.
The land is classified as Green Belt.
Status: green belt land.
The signal is green for 7 seconds, then amber.
At the junctions, green time is short.
Junctions: green phases are short.
| Surface | Red |
- Red
The sheltered, considered layout is operated by Green Travel Ltd.
The flow rate on green is low.
Tighter corners raise the rating from amber to green.
The scheme is rated amber for junctions.
The application merits an amber rating on this aspect.
Segment 3 (Mill Lane) is rated red because of its 40mph limit.
The route to the station is rated red.
The applicant ran the Junction Assessment Tool. Three arms were tested. All scored red.
The right turn merits a red rating under the JAT.
The highway authority rated the junction red in its LCWIP.
The Walking, Cycling and Horse-Riding Assessment rates the link green.
Flood risk is rated green by the Environment Agency.
Cycle routes (green) and footpaths (red) are marked on the masterplan.
Rated capacity is reached on Green Lane."""


@pytest.mark.parametrize("prose", WRONG.split("\n"))
def test_another_rating_is_found(prose):
    assert any(contradictions(f"First.\n\n{prose}\n\nLast.".replace("\\n", "\n"), "Junctions", RATINGS))


@pytest.mark.parametrize("prose", RIGHT.split("\n"))
def test_true_statements_and_other_colours_pass(prose):
    assert list(contradictions(f"First.\n\n{prose}\n\nLast.", "Junctions", RATINGS)) == []


def test_a_summary_is_held_to_each_rating_that_it_lists():
    summary = (
        "The application is rated red overall: object. Cycle Routes (No track. None planned) is red. "
        "Junctions (Wide (10 m) corners), Permeability (No link) and Policy Compliance (Unmet) are amber."
    )

    assert list(contradictions(summary, OVERALL, RATINGS)) == []
    assert list(contradictions(summary, OVERALL, RATINGS | {"Junctions": "red"})) == [("Junctions", "amber")]
    assert list(contradictions(summary, OVERALL, RATINGS | {OVERALL: "amber"})) == [(OVERALL, "red")]
