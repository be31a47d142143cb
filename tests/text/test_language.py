import pytest

from rulekit.text.language import other_language


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Barangnya bagus sekali tapi pengirimannya sangat lambat dan kotaknya rusak", "id"),
        ("De batterij ging na een week al kapot en de klantenservice reageert niet", "nl"),
        ("电池不耐用,屏幕用了一个星期就坏了,客服也不理人。", "zh"),
        ("Батарея быстро садится, и экран сломался через неделю.", "ru"),
        ("SO SLOW SERVICE " + "BOOO " * 60, None),
        ("Ordered malai kofta, kadai paneer, garlic kulcha, jeera pulao", None),
        ("Ryzen 5600X, Gigabyte Aorus B550, Corsair DDR4, Noctua NH-D15", None),
        ("awsm prodct thnx sellr fst delivry luv dis fone", None),
        (
            "La batería dura muy poco y la pantalla se rompió en una semana, además el vendedor nunca respondió ni devolvió el dinero. The screen is awful.",
            None,
        ),
    ],
)
def test_only_what_is_clearly_and_wholly_foreign_is_named(rules_pipeline, text, language):
    assert other_language(text, rules_pipeline.context.lexicons) == language
