import pytest

from reviewchain import shape_summary
from reviewchain.summary.card import summary_card
from tests.summary.samples import ARTICLE, REQUIRED, SPANISH, codes, example_reply


def is_warned_of(text, language):
    reply = example_reply(language) | {"summary_250": text}
    return "wrong_language" in codes(shape_summary(reply, ARTICLE, language=language))


@pytest.mark.parametrize(
    ("reply", "language", "notice"), [(SPANISH, "auto", "not in English"), (REQUIRED, "ru", "не на русском")]
)
def test_a_reply_in_another_language_is_kept_with_a_warning(reply, language, notice):
    summary = shape_summary(reply, ARTICLE, language=language)
    assert (summary.summary_250, codes(summary)) == (reply["summary_250"], ["wrong_language"])
    assert "summary_1000" in summary.warnings[0].message
    assert notice in summary_card(summary).splitlines()[0]


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("en", "La ville a ouvert une piste cyclable, et le trafic a baissé."),
        ("en", "Die Stadt hat einen Radweg eröffnet, und der wird viel genutzt."),
        ("en", "Il comune ha aperto una pista ciclabile in centro, che è molto usata."),
        ("en", "A câmara abriu uma ciclovia que é usada por muitos."),
        ("en", "Город открыл велодорожку на Mill Road."),
        ("en", "市议会开通了一条新的自行车道。"),
        ("ru", "The city opened a lane on улица Мира, and it is well used."),
        ("ru", "Місто відкрило велодоріжку, яка є дуже популярною, і рух зменшився."),
        ("ru", "Градът откри велоалея, която се използва много и ще бъде удължена."),
    ],
)
def test_one_field_in_any_other_language_is_noticed(language, text):
    assert is_warned_of(text, language)


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("en", "Lane opens; traffic falls"),
        ("en", "Rio de la Plata floods Tour de France route"),
        ("en", "Fewer die en route to the hospital, says van der Berg."),
        ("en", "Russians call it a велодорожка."),
        ("ru", "Kubernetes 1.30: Gateway API"),
        ("ru", "Вместо npm install команда перешла на pnpm и docker compose."),
    ],
)
def test_names_terms_and_terse_text_are_not_another_language(language, text):
    assert not is_warned_of(text, language)
