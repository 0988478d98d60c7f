import re

import pytest

from cm_guard.source import definitions, languages, syntax
from cm_guard.source.file import Source
from cm_guard.source.outline import parents
from tests.bench import hostile
from tests.world import REPOSITORY

PYTHON = '''\
LIMIT = 3
# def commented(): pass

@register
class Order(Base):
    """def quoted(): pass"""
    total: int = 0

    async def pay(
        self,
    ):
        local = """
text at the margin
"""
        self.paid = True

def 退款(): ...
'''
TYPESCRIPT = """\
export const LIMIT = /["/*]/;
export interface Order {
  total?: number;
}
export default class Cart {
  private async pay(order: Order) {
    const local = `function quoted() {}`;
  }
}
export const refund = async (id) => {
  /* function commented() {} */
};
"""
GO = """\
const (
\tLimit = 3
)
type Order struct {
\tTotal int
}
func (o *Order) Pay() error {
\tlocal := 1
}
"""
RUST = """\
pub const LIMIT: u8 = b'"';
#[derive(Debug)]
pub enum Status {
    Paid,
}
impl<'a> Display for Order<'a> {
    pub(crate) async fn pay<T>(&self)
    where
        T: Send,
    {
        let local = r#"fn quoted() {}"#;
    }
}
"""
JAVA = """\
public final class Order {
    private static final int LIMIT = 3;
    @Override
    public Map<String, List<Item>> pay(int cents)
    {
        int local = charge(cents);
    }
}
"""
KOTLIN = """\
const val LIMIT = 3
data class Order(
    val total: Int,
) {
    suspend fun <T> List<T>.pay() {
        val local = 1
    }
}
enum class Status {
    PAID,
}
"""
CASES = {
    "a.py": (
        PYTHON,
        "LIMIT variable 1 1,Order type 4 15,total field 7 7 Order,pay function 9 15 Order,"
        "paid field 15 15 Order,退款 function 17 17",
    ),
    "a.ts": (
        TYPESCRIPT,
        "LIMIT variable 1 1,Order type 2 4,total field 3 3 Order,Cart type 5 9,"
        "pay function 6 8 Cart,refund function 10 12",
    ),
    "a.go": (GO, "Limit field 2 2,Order type 4 6,Total field 5 5 Order,Pay function 7 9 Order"),
    "a.rs": (
        RUST,
        "LIMIT variable 1 1,Status type 2 5,Paid field 4 4 Status,pay function 7 12 Order",
    ),
    "A.java": (JAVA, "Order type 1 8,LIMIT field 2 2 Order,pay function 3 7 Order"),
    "A.kt": (
        KOTLIN,
        "LIMIT variable 1 1,Order type 2 8,total field 3 3 Order,pay function 5 7 Order,"
        "Status type 9 11,PAID field 10 10 Status",
    ),
    "notes.yml": ("class: Order\n", ""),
}


@pytest.mark.parametrize("path", CASES)
@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")[:-2]])
def test_definitions_have_kind_lines_and_parent(path, saved):
    text, expected = CASES[path]
    found = [" ".join(map(str, row)).strip() for row in definitions(path, saved(text))]
    assert ",".join(found) == expected


def test_comments_and_docstrings_go_and_strings_stay():
    text = 'def f():\n    """Old."""\n    return "# kept"  # gone\n'
    kept = syntax.without_comments(languages.of("a.py"), text, strings=True)
    assert kept.split() == ["def", "f():", "return", '"#', 'kept"']
    assert kept.count("\n") == 3


@pytest.mark.parametrize("path", CASES)
@pytest.mark.parametrize("piece", hostile.CODE)
def test_broken_code_is_read_and_defines_nothing_outside_itself(path, piece):
    found = definitions(path, (piece * 100 + "\n") * 50 + piece * 2000)
    assert all(1 <= row.first <= row.last <= 51 for row in found)


@pytest.mark.parametrize("path", CASES)
def test_the_lines_above_a_name_place_it_as_the_whole_outline_does(path):
    text = CASES[path][0]
    source, whole = Source(path, text.encode()), definitions(path, text)
    for name in set(re.findall(r"\w+", text)):
        expected = {definition.parent for definition in whole if definition.name == name}
        assert parents(source.language, source.code_without_strings, name) == expected


@pytest.mark.parametrize("body", ["a c b d", "a b d", "a b b c d", "a b c", "a b x d"])
def test_a_change_deep_in_a_definition_leads_to_it_and_to_no_distant_one(body):
    def version(steps):
        calls = "\n\n".join(f"        {step}()" for step in f"begin go {steps}".split())
        far = "def far():\n    pass\n\nX = 1\n\n"
        return Source("a.py", f"{far}class Order:\n    def pay(self):\n{calls}\n".encode())

    touched = version(body).changes_from(version("a b c d"))
    assert touched.seems_to_define("Order")
    assert touched.seems_to_define("pay")
    assert not touched.seems_to_define("far")


def test_the_manual_lists_every_language_with_its_suffixes():
    page = (REPOSITORY / "docs/languages.md").read_text(encoding="utf-8")
    rows = re.findall(r"(?m)^\| `(\w+)` \| (`.*?`) \| (\w+)", page)
    listed = [(name, cell.replace("`", ""), found != "None") for name, cell, found in rows]
    assert listed == [(x.name, x.suffixes, x.has_definitions) for x in languages.LANGUAGES]


def test_a_suffix_has_one_language_and_unknown_files_define_nothing():
    for language in languages.LANGUAGES:
        for suffix in language.suffixes.split():
            assert languages.of(f"src/a.{suffix.upper()}") is language
    assert not languages.of("Dockerfile").has_definitions
