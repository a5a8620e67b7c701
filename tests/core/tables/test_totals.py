import pytest

from tests.core.tables.test_formats import workbook


@pytest.mark.parametrize(
    "text",
    [
        "name,units,price\nAnn,2,1.5\nBo,5,2.25\nTotal,7,3.75\n",
        'name,city,paid\nAnn,Ely,"$1,200.50"\nBo,York,$30.00\n,Grand total:,"$1,230.50"\n\n',
        "Name;Umsatz\nAnn;1.200,50 €\nBo;-30,00 €\nSumme;1.170,50 €\n",
        "name,share\nAnn,0.33\nBo,0.33\nTOTAL,0.67\n",  # each was rounded
        "name,paid,age\nAnn,40,31\nBo,(15),40\nTotal,25,35.5\n",  # beside an average
    ],
)
def test_a_row_of_totals_is_left_out_and_noted(read, text):
    table = read(text)
    assert table.frame[:, 0].to_list() == ["Ann", "Bo"]
    assert "totals" in table.layout.notes[-1]


def test_in_a_workbook_too(read):
    rows = {"A1": ["name", "paid"], "A2": ["Ann", 0.1], "A3": ["Bo", 0.2], "A5": ["Total", 0.3]}
    assert read(workbook(sales=rows), "sales.xlsx").frame.height == 2


@pytest.mark.parametrize(
    "text",
    [
        "firm,revenue\nShell,300\nBP,200\nTotal,240\n",
        "firm,country,revenue\nShell,UK,300\nBP,UK,200\nTotal,France,500\n",
        "id,firm\n1,Shell\n2,BP\n3,Total\n",
        "firm,debt\nShell,0\nBP,0\nTotal,0\n",
        "firm,sites\nShell,4\nBP,\nTotal,4\n",
        "firm,revenue\nShell,300\nBP,200\nEni,500\n",
        "firm,revenue\nShell,300\nBP,200\nTotal,\n",
        "firm\nShell\nBP\nTotal\n",
    ],
)
def test_any_doubt_keeps_the_record(read, text):
    table = read(text)
    assert (table.frame.height, table.layout.notes) == (3, ())
