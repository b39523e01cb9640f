import io
from concurrent.futures import ThreadPoolExecutor

import pytest
from PIL import Image, ImageOps

from reviewchain.documents.page_view import highlights, page_count, page_image
from reviewchain.documents.unread import Unreadable
from tests.documents.pdf.drawing import WIDTH, lines, sideways, table, text

SENTENCE = "The store holds 48 cycles"


def places(path, quotation, number=1):
    """Of each rectangle: its first column of letters, its number of letters, and its baseline."""
    return [
        (round((left * 595 - 50) / WIDTH), round((right - left) * 595 / WIDTH), round(842 - top * 842 - 6))
        for left, top, right, _ in highlights(path, "0", number, quotation)
    ]


def near(*expected):
    return [pytest.approx(each, abs=2) for each in expected]


@pytest.mark.parametrize("turn", [0, 90, 180, 270])
@pytest.mark.parametrize("content", [text(SENTENCE), sideways(text(SENTENCE))], ids=["upright", "sideways"])
def test_a_highlight_lies_on_the_ink_of_a_turned_and_cropped_page(saved, content, turn):
    path = saved(content, page=f"/Rotate {turn}/CropBox[30 120 400 780]")

    picture = Image.open(io.BytesIO(page_image(path, 1, 500)))

    ink = ImageOps.invert(picture.convert("L")).point(lambda value: value > 60).getbbox()
    fractions = [each / side for each, side in zip(ink, picture.size * 2, strict=True)]
    assert (picture.format, picture.width) == ("WEBP", 500)
    assert highlights(path, "0", 1, SENTENCE) == [pytest.approx(fractions, abs=0.006)]


def test_a_hyphenated_word_and_a_dropped_note_mark_are_followed(saved):
    content = lines("First. The path is a two-", "way track for 24") + text("3", 50 + 16 * WIDTH, 690, size=6)
    path = saved(content + text("riders. Last.", 50 + 18 * WIDTH, 686))

    assert places(path, "The path is a two-way track for 24 riders.") == near((7, 17, 700), (0, 24, 686))


def test_words_beyond_a_masked_address_are_found(saved):
    path = saved(lines("Write to the travel planner at", "travel.plans@example.org", "by May. Or call by."))

    found = places(path, "Write to the travel planner at [email address] by May.")

    assert found == near((0, 30, 700), (0, 6, 672))


def test_a_sentence_over_two_pages_is_found_on_both_and_on_no_other(saved):
    first = lines("The gate of the yard is locked.", "", "Each of the new homes")
    path = saved(
        first, lines("will have a store at the gate. The", "new road is wide."), text("The new gate.")
    )
    sentence = "Each of the new homes will have a store at the gate."

    assert [places(path, sentence, number) for number in (1, 2, 3)] == [
        near((0, 21, 672)),
        near((0, 29, 700)),
        [],
    ]


def test_a_rows_own_cells_are_chosen_among_equal_figures(saved):
    rows = [["Use", "Staff", "Visitors"], ["Depot", "4", "90"], ["Clinic", "4", "90"], ["^", "4", "9"]]
    path = saved(table(rows))

    assert places(path, "| Clinic | 4 | 90 |") == near((1, 6, 546), (21, 1, 546), (41, 2, 546))
    assert places(path, "| Clinic | 4 | 9 |") == near((1, 6, 546), (21, 1, 526), (41, 1, 526))


def test_a_pictures_pages_are_shown_in_colour(tmp_path):
    red, blue = (Image.new("RGB", (300, 200), colour) for colour in ("red", "blue"))
    red.save(tmp_path / "a.tif", save_all=True, append_images=[blue])

    picture = Image.open(io.BytesIO(page_image(tmp_path / "a.tif", 2, 150)))

    assert (page_count(tmp_path / "a.tif"), picture.size) == (2, (150, 100))
    assert picture.getpixel((9, 9)) == pytest.approx((0, 0, 255), abs=9)


def test_threads_may_ask_at_once(saved):
    path = saved(text(SENTENCE))

    def view(_):
        return page_image(path, 1, 200), highlights(path, "0", 1, SENTENCE)

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(view, range(24))) == [view(0)] * 24


def test_a_missing_page_or_file_is_refused(saved, tmp_path):
    for number in (0, 2):
        with pytest.raises(IndexError, match=f"no page {number}"):
            page_image(saved(""), number, 100)
    with pytest.raises(Unreadable):
        page_count(tmp_path / "moved.pdf")
