"""A file as people save it gives the clean table, or a message that names the cause."""

import ast
import csv
import re
from datetime import datetime

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import dtlesson as dt
from dtlesson.reading import cells as file_cells

CLEAN = """\
id,day,town,price,member,extras
007,2024-01-02,Zürich,1234.5,true,None
012,2024-03-25,Málaga €,-12.25,false,Some
100,2023-12-01,Zürich,,true,None
"""
EXPECTED = pd.DataFrame(
    {
        "id": ["007", "012", "100"],
        "day": pd.to_datetime(["2024-01-02", "2024-03-25", "2023-12-01"]),
        "town": ["Zürich", "Málaga €", "Zürich"],
        "price": [1234.5, -12.25, np.nan],
        "member": [True, False, True],
        "extras": ["None", "Some", "None"],
    }
)
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")
SAVED = {
    "clean": CLEAN,
    "decimal commas": EUROPEAN,
    "thousands points": EUROPEAN.replace("1234", "1.234"),
    "thousands spaces": EUROPEAN.replace("1234", "1\xa0234"),
    "thousands commas": CLEAN.replace("1234.5", '"1,234.5"'),
    "tabs": CLEAN.replace(",", "\t"),
    "sep line": "sep=;\n" + EUROPEAN,
    "title": "Orders, by town\n\n" + CLEAN,
    "padded title": "Orders;;;;;\nSaved:;Monday;;;;\n;;;;;\n" + EUROPEAN,
    "spaces": CLEAN.replace(",", " , "),
    "spaced quotes": re.sub(r"[^,\n]+", r' "\g<0>" ', CLEAN),
    "empty rows": CLEAN.replace("Some\n", "Some\n\n  \n,,,,,\n") + "\n\n",
    "empty columns": CLEAN.replace("\n", ",,\n"),
    "empty first column": re.sub("(?m)^(?=.)", ",", CLEAN),
    "trailing commas under the header": re.sub("(?m)e$", "e,", CLEAN),
    "Windows line ends": CLEAN.replace("\n", "\r\n"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "no-break spaces": CLEAN.replace(" ", "\xa0") + "\xa0,,,,,\n",
    "Booleans": CLEAN.replace("true", "TRUE", 1).replace("false", "False"),
    "separate accents": CLEAN.replace("ü", "u\u0308", 1),
    "day first": re.sub(r"(\d{4})-(\d\d)-(\d\d)", r"\3.\2.\1", CLEAN),
    "month first": re.sub(r"20(\d\d)-0?(\d+)-0?(\d+)", r"\2/\3/\1", CLEAN),
    "month names": CLEAN.replace("2024-01-02", "2-Jan-24").replace(
        "2024-03-25", '"March 25, 2024"'
    ),
    **{f"gap {gap}": CLEAN.replace(",,", f",{gap},") for gap in ["?", "NA", "#N/A", "-", "n.a."]},
}


@pytest.fixture
def read(tmp_path):
    def read(content, saved_as="utf-8", **keywords):
        (tmp_path / "table.csv").write_bytes(content.encode(saved_as))
        return dt.read_table(tmp_path / "table.csv", **keywords)

    return read


@pytest.mark.parametrize("form", SAVED)
def test_every_form_gives_the_clean_table(read, form):
    pd.testing.assert_frame_equal(read(SAVED[form]), EXPECTED)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252", "utf-16"])
def test_encodings_need_no_keyword(read, encoding):
    pd.testing.assert_frame_equal(read(SAVED["tabs"], encoding), EXPECTED)


def test_another_encoding_can_be_named(read):
    assert read("город,n\nОмск,1", "cp1251", encoding="cp1251").to_dict("list") == {
        "город": ["Омск"],
        "n": [1],
    }


def with_column(cells):
    return "k;x\n" + "".join(f"k;{cell}\n" for cell in cells.split("|"))


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ("1,5|2", [1.5, 2]),
        ("0.125|1.234", [0.125, 1.234]),
        ("1.234.567|1.000", [1234567, 1000]),
        ("1'234.5|−2|1e3", [1234.5, -2, 1000]),
        ("1,23,456|7", [123456, 7]),
        ("$1,200.50|($3.00)|-$4.00", [1200.5, -3, -4]),
        ("12%|7.5%", [0.12, 0.075]),
        ("3,5 kg|4 kg", [3.5, 4]),
        ("12345678901234567890|1", ["12345678901234567890", "1"]),
        ("None|Na|-|null|?", ["None", "Na", "-", None, None]),
        ("true||FALSE", [True, None, False]),
        ("1|2|3+|3+|3+|1|2", ["1", "2", "3+", "3+", "3+", "1", "2"]),
        ("12kg|7.5kg", [12, 7.5]),
        ("1 year|30 years", [1, 30]),
        ("R$ 5,50|R$ 12,00", [5.5, 12]),
        ("12,50-|3,00", [-12.5, 3]),
        ("4.5 stars|1 star", [4.5, 1]),
        ("KSh 332|KSh 1,250.50", [332, 1250.5]),
        ("Rs. 1,23,352/-|Rs. 900/-", [123352, 900]),
        ("AED 12.50|AED 7.00", [12.5, 7]),
        ("₫1.090.967|₫500", [1090967, 500]),
        ("16:45 Uhr|9:30 Uhr", [16.75, 9.5]),
        ("오후 2:30:00|오전 12:15:00", [14.5, 0.25]),
        ("8h 0min|7h 30min", [8, 7.5]),
        ("2h 30m|2h|45m", [2.5, 2, 0.75]),
        ("2 hr 15 min|PT1H30M|PT36S", [2.25, 1.5, 0.01]),
        ("80s|90s", ["80s", "90s"]),
        ("4.5 out of 5 stars|3 out of 5 stars", [4.5, 3]),
        ("4.1/5|3/5", [4.1, 3]),
        ("1/4|3/4", ["1/4", "3/4"]),
        ("64% off|5% off", [0.64, 0.05]),
        ("$15.50 per hour|$20 per hour", [15.5, 20]),
        ("0|$4.99|0", [0, 4.99, 0]),
        ("(2019)|(1994)", [2019, 1994]),
        ("(2019)|1994", [-2019, 1994]),
        ("Room 12|Room 2.14", ["Room 12", "Room 2.14"]),
        ("18-24 years|25-34 years", ["18-24 years", "25-34 years"]),
        ("Week 1 quiz|Week 2 quiz", ["Week 1 quiz", "Week 2 quiz"]),
        ("<0.001|<0.005", ["<0.001", "<0.005"]),
        ("1 Poor|5 Excellent", ["1 Poor", "5 Excellent"]),
        ("2:1|0:3", ["2:1", "0:3"]),
        ("09:00-10:00|10:00-11:00", ["09:00-10:00", "10:00-11:00"]),
        ("+447700900123|+447700900456", ["+447700900123", "+447700900456"]),
        ("3G|4G", ["3G", "4G"]),
        ("1st|2nd", ["1st", "2nd"]),
        ("May|June", ["May", "June"]),
        ("1-|2|3-|2+", ["1-", "2", "3-", "2+"]),
        ("09:15|18:00", [9.25, 18]),
        ("9h15|1h 30m", [9.25, 1.5]),
        ("12:30 AM|9:15 p.m.|9am", [0.5, 21.25, 9]),
        ("18.00.00|00.30.00", [18, 0.5]),
        ("1:30:00|26:15:00", [1.5, 26.25]),
        ("1.2.10|1.3.11", ["1.2.10", "1.3.11"]),
        ("1:30.000|0:45.0|15:00", [0.025, 0.0125, 0.25]),
        ("2008-09|2009-10|2010-11", ["2008-09", "2009-10", "2010-11"]),
        ("2011-12|2012-13", ["2011-12", "2012-13"]),
        ("2008-09|2008-10", [pd.Timestamp("2008-09-01"), pd.Timestamp("2008-10-01")]),
        ("Windows 2000|Office 2003", ["Windows 2000", "Office 2003"]),
        ("Marathon 2023|Marathon 2024", ["Marathon 2023", "Marathon 2024"]),
        ("Set 1|Set 2|Gen 3", ["Set 1", "Set 2", "Gen 3"]),
        ("13/2/99 2:30 PM|", [pd.Timestamp("1999-02-13 14:30"), None]),
        ("2024-01-02T10:00+02:00", [pd.Timestamp("2024-01-02 08:00")]),
        ("|", [None, None]),
        ("-|-|NA", ["-", "-", None]),
    ],
)
def test_values(read, cells, expected):
    assert [None if pd.isna(x) else x for x in read(with_column(cells))["x"]] == expected


@pytest.mark.parametrize(
    ("cells", "keyword", "setting", "first"),
    [
        ("1.234|5", "decimal", ".", 1.234),
        ("1.234|5", "decimal", ",", 1234),
        ("1,234|5", "decimal", ".", 1234),
        ("01/02/2024|03/03/2024", "dayfirst", True, pd.Timestamp("2024-02-01")),
        ("01/02/2024|03/03/2024", "dayfirst", False, pd.Timestamp("2024-01-02")),
        ("NA|EU|AS", "text", ["x"], "NA"),
        ("NA|NY|TX", "missing", ["NA"], None),
        ("unknown|1|2|3", "missing", "unknown", None),
        ("None|1.5|2|3", "missing", ["None"], None),
        ("unknown|1|2|3", "text", "x", "unknown"),
        ("soon|2024-01-02|2024-01-03", "missing", ["soon"], None),
    ],
)
def test_an_ambiguity_names_the_keyword_that_settles_it(read, cells, keyword, setting, first):
    value = cells.split("|")[0]
    with pytest.raises(ValueError, match=f"'x' has '{value}' in row 2.*{keyword}="):
        read(with_column(cells))
    found = read(with_column(cells), **{keyword: setting})["x"][0]
    assert (None if pd.isna(found) else found) == first


def test_the_rest_of_the_file_can_settle_a_decimal_mark(read):
    assert read("a;b\n1.234;2,5")["a"][0] == 1234
    assert read("a;b\n1.234;2.5")["a"][0] == 1.234
    assert read("a,b\n1.234,2")["a"][0] == 1.234


def test_headers_that_are_numbers_or_lack_a_first_name(read):
    assert list(read("town,2023\nYork,5", header_row=1)) == ["town", "2023"]
    assert read(",x\na,b\nc,d").to_dict("list") == {"row_name": ["a", "c"], "x": ["b", "d"]}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("\ufeff \n", "is empty"),
        ("a,b\n", "no rows of data"),
        (",,\n,,\n", "no rows of data"),
        ("a\nb\n", "one column"),
        ("a,b\nx\0,1", "NUL bytes"),
        ("a,b,c\n1,2,3\n\n4,5\n", "Row 4 has 2 cell"),
        ("a,b,c\n1,2,3\n4,5,6,\n", "Row 3 has 4 cell"),
        ("a,b\n1,2,3\n4,5,6\n", "Column 3 has values but no name"),
        ("a,b,,,\nx,y,,,\nv,w,p,q,r\nx,y,,,\n", "Column 3 has values but no name"),
        ("a,b,a \n1,2,3\n", "Column 3 repeats the name 'a'"),
        ("male,22\nfemale,38\n", "'22', which looks like data"),
        ('a,b\n"x,1\ny,2\n"z",3\n', "Row 2 has a stray quote"),
        ("a,b\nx,1\ny,2\nTotal,3\n", "'Total' in row 4"),
        (with_column("1,5|2.5|3.5"), "'1,5' in row 2.*one decimal mark"),
        (with_column("1 kg|2 kg|3 lb"), "'3 lb' in row 4.*one unit"),
        (with_column("|".join([*map(str, range(300)), *["tbc"] * 400])), "'tbc' in row 302"),
        (with_column("25/03/2024|03/26/2024"), "'03/26/2024' in row 3"),
        (with_column("2024-02-30"), "no date"),
        (with_column("25/03/24|31/02/24"), "'31/02/24' in row 3, which may be a slip"),
        (with_column("5. ledna 2023|6. února 2023"), "'5. ledna 2023' in row 2.*2024-12-31"),
        (with_column("2023-W05|2023-W06"), "'2023-W05' in row 2.*2024-12-31"),
        (with_column("janv.-24|févr.-24"), "'janv.-24' in row 2.*January 2024 .* or 24 January"),
        (with_column("2024/01/05 13:00 PM"), "no date"),
        ("a,n\nTotal,12\nx,1\ny,2\nz,9", "Row 2 holds the sum of column 'n'.*last_row=5"),
        ("a,b\n" + "x,1.5\n" * 300 + "y,007.5\n", "'007.5' in row 302"),
        (with_column("01/23|02/23"), "January 2023 .* or 23 January"),
        ("a,b\nx,€1.200\ny,€950\n", "may be 1.2 .* or 1200 "),
        (with_column("59:30|1:02:03"), "59:30:00 or 0:59:30"),
        (with_column("$1.2M|$900K|$2M"), "'.900K' in row 3.*one unit"),
        (with_column("£5|£6|£7|£8|ask|ask|free"), "'ask' in row 6, among numbers"),
        (with_column("09:00|10:00|11:00|12:00|late|late|noon"), "'late' in row 6, among times"),
        (with_column("1/2/2020|1/3/2020|1/4/2020|1/5/2020|a|b|c"), "'a' in row 6, among dates"),
        ("a,b\nx,1\ny,5\n,\nSaved on Monday,\n", "row 5 may be a total or a note"),
        ("a,b\n" + "x,1\n" * 300 + "y,2,3\n", "Row 302 has 3 cell"),
        ("a,b\n" + "x,1\n" * 300 + '"x,1\ny,2\n"z",3\n', "Row 302 has a stray quote"),
        ("a;b\n" + "x;1\n" * 300 + "y;1.000\n", "'1.000' in row 302"),
        ("a;b\n" + "x;1.5\n" * 300 + "y;tbc\n", "'tbc' in row 302"),
        ("a;b\n" + "x;2024-01-02\n" * 300 + "y;2024-13-01\n", "'2024-13-01' in row 302"),
        (with_column("5'11|6 ft 1 in"), "in row 2, which has two units"),
        (with_column("3 Ocak 2024 Çarşamba|4 Ocak 2024 Perşembe"), "in row 2, which is a date"),
        (with_column("Mon 09:00|Tue 10:30"), "in row 2, which is a time"),
        (with_column("June 13, 1980 (Spain)|July 2, 1980 (Peru)"), "in row 2, which is a date"),
        (with_column("|".join([*(f"{n} kmpl" for n in range(11)), "9 km/kg"])), "row 13.*one unit"),
        ("a,b\nx,120.000 km\ny,950 km\n", "may be 120.0 .* or 120000 "),
        (with_column("jan/21|fev/21"), "January 2021 .* or 21 January"),
        ("a,b\nx,Rp624.055\ny,Rp12.000\n", "'Rp624.055' in row 2, which may be 624.055 .* 624055"),
        ("a,b\nx,1.250 kr\ny,950 kr\n", "may be 1.25 .* or 1250 "),
        ("Progress,Q1\nProgress,Why?\n" + "100,x\n50,y\n" * 20, "'Progress' in row 2.*delete its"),
        (with_column("25/11/63"), "century"),
        (with_column("male|female|Male"), "'Male' in row 4, but 'male'"),
    ],
    ids=lambda text: ascii(text[:24]),
)
def test_a_broken_table_is_refused_with_its_cause(read, content, message):
    with pytest.raises(ValueError, match=message):
        read(content)


@pytest.mark.parametrize(
    "bad",
    [
        {"decimal": ";"},
        {"text": ["twon"]},
        {"header_row": 99},
        {"header_row": -1},
        {"last_row": "end"},
        {"sep": "tab"},
        {"like": "table.csv"},
        {"names": ["one"]},
        {"date_order": "DYM"},
        {"encoding": "ascii"},
        {"encoding": "klingon"},
    ],
)
def test_a_wrong_keyword_is_refused(read, bad):
    with pytest.raises(ValueError, match=next(iter(bad)).removesuffix("_row")):
        read(CLEAN, **bad)


def test_a_missing_file(tmp_path):
    with pytest.raises(FileNotFoundError, match="no file at .*book.xlsx"):
        dt.read_table(tmp_path / "book.xlsx")


@pytest.mark.parametrize(
    ("cell", "date"),
    [
        ("2005-01", "2005-01-01"),
        ("January 2023", "2023-01-01"),
        ("1960 Jan", "1960-01-01"),
        ("2023M02", "2023-02-01"),
        ("5-Jan-70", "1970-01-05"),
        ("2024/03/09 11:05:11 p. m. GMT-5", "2024-03-10 04:05:11"),
        ("25.03.2024 18.30.00", "2024-03-25 18:30"),
        ("01/2023", "2023-01-01"),
        ("2023-Q2", "2023-04-01"),
        ("Q4 2023", "2023-10-01"),
        ("Mon, 5 Jan 2023", "2023-01-05"),
        ("Thursday, January 5th, 2023", "2023-01-05"),
        ("05JAN2023", "2023-01-05"),
        ("5 Sept. 2023", "2023-09-05"),
        ("2023年1月5日", "2023-01-05"),
        ("2023년 1월 5일", "2023-01-05"),
        ("5. März 2023", "2023-03-05"),
        ("août 2023", "2023-08-01"),
        ("jueves, 5 de enero de 2023", "2023-01-05"),
        ("5 января 2023 г.", "2023-01-05"),
        ("2024. 4. 8 오후 1:55:59", "2024-04-08 13:55:59"),
        ("2024/4/8 上午 3:10:11", "2024-04-08 03:10:11"),
        ("20141013T093000", "2014-10-13 09:30"),
        ("Tue Dec 16 2014 12:30:00 GMT-0800 (PST)", "2014-12-16 20:30"),
        ("08APR2024:15:38:40", "2024-04-08 15:38:40"),
        ("Thu Jan 05 09:05:11 2023", "2023-01-05 09:05:11"),
        ("29-Jan-24", "2024-01-29"),
        ("2024/01/05 9:05:11 AM GMT+1", "2024-01-05 08:05:11"),
        ("2024/01/05 9:05:11 PM GMT-3:30", "2024-01-06 00:35:11"),
        ("2024/01/05 9:05:11 PM EST", "2024-01-05 21:05:11"),
        ("1/25/2024 14:03:09", "2024-01-25 14:03:09"),
    ],
    ids=ascii,
)
def test_dates(read, cell, date):
    assert read(with_column(cell))["x"][0] == pd.Timestamp(date)


@pytest.mark.parametrize(
    ("cells", "readings"),
    [
        ("£498,200|£75,000", {"498.2": 498.2, "498200": 498200}),
        ("01/02/2024", {"1 February 2024": "2024-02-01", "2 January 2024": "2024-01-02"}),
        ("24-01-15|24-02-20", {"24 January 2015": "2015-01-24", "15 January 2024": "2024-01-15"}),
        ("24/01/15|24/02/20", {"24 January 2015": "2015-01-24", "15 January 2024": "2024-01-15"}),
        ("Jan-05|Feb-05", {"January 2005": "2005-01-01", "5 January": "2000-01-05"}),
    ],
    ids=ascii,
)
def test_a_question_shows_both_readings_and_the_keyword_for_each(read, cells, readings):
    with pytest.raises(ValueError, match="in row 2") as question:
        read(with_column(cells))
    offers = re.findall(r"(?:may be|or) ([^(]+) \(pass (\w+)=(.+?)\)", str(question.value))
    assert {offer[0] for offer in offers} == set(readings)
    for reading, keyword, setting in offers:
        found = read(with_column(cells), **{keyword: ast.literal_eval(setting)})["x"][0]
        expected = readings[reading]
        assert found == (pd.Timestamp(expected) if isinstance(expected, str) else expected)


def test_a_day_first_file_with_short_years_needs_no_keyword(read):
    assert read(with_column("25/03/24|13/04/24"))["x"][1] == pd.Timestamp("2024-04-13")


def test_dayfirst_is_obeyed(read):
    with pytest.raises(ValueError, match="'01/13/2024' in row 2"):
        read(with_column("01/13/2024"), dayfirst=True)


@pytest.mark.parametrize("cells", ["001.1|250.10|250.1", "1.1|1.2|1.10", "1-|2|3"])
def test_codes_are_not_merged_as_numbers(read, cells):
    with pytest.raises(ValueError, match="text="):
        read(with_column(cells))
    assert read(with_column(cells), text="x")["x"].tolist() == cells.split("|")


@pytest.mark.parametrize("code", ["01234", "1234567890123456"])
def test_a_code_far_down_a_column_of_numbers_keeps_its_digits(read, code):
    assert read("a,b\n" + "x,90210\n" * 300 + f"y,{code}\n")["b"].iloc[-1] == code


@pytest.mark.parametrize("cells", ["-9.0|1.5", "-9,00|1,5", "-9|2"])
def test_a_sentinel_is_a_gap_however_it_is_written(read, cells):
    assert read(with_column(cells), missing=["-9"])["x"].isna().tolist() == [True, False]


@pytest.mark.parametrize("gap", ["1900-01-01", "0000-00-00", "9999-12-31"])
def test_a_date_can_mark_a_gap(read, gap):
    dates = read(with_column(f"{gap}|2024-01-02"), missing=[gap])["x"]
    assert dates.tolist() == [pd.NaT, pd.Timestamp("2024-01-02")]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("d;t;w,,\nmon;1,5;2,5;", {"d": ["mon"], "t": [1.5], "w": [2.5]}),
        ("d;t,,\nmon;1,5;,\ntue;2;\n;;,,", {"d": ["mon", "tue"], "t": [1.5, 2]}),
        ("a;b;c\n1;2;\n3;4", {"a": [1, 3], "b": [2, 4], "c": [np.nan] * 2}),
        (
            "a;b;c\nx;1,5\ny;2,5;7\nz;3,5",
            {"a": [*"xyz"], "b": [1.5, 2.5, 3.5], "c": [np.nan, 7, np.nan]},
        ),
        ("a,b\nx,1\ny,2\nz,3", {"a": [*"xyz"], "b": [1, 2, 3]}),
        ('"A title\non two lines"\na,b\nx,1', {"a": ["x"], "b": [1]}),
    ],
    ids=lambda value: ascii(value)[:20],
)
def test_uneven_rows(read, content, expected):
    pd.testing.assert_frame_equal(read(content), pd.DataFrame(expected))


@pytest.mark.parametrize("content", ["39, York\n50, Hull\n", "p,x\ne,x\np,b\ne,b\n"])
def test_a_file_with_no_header(read, content):
    with pytest.raises(ValueError, match="header_row=0"):
        read(content)
    table = read(content, header_row=0)
    assert (list(table), len(table)) == (["column_1", "column_2"], content.count("\n"))
    assert read(content, names=["a", "b"]).equals(table.set_axis(["a", "b"], axis=1))


def test_names_replace_a_header_and_sep_is_obeyed(read):
    table = read("p q\nx  1\ny 2", sep=" ", names=["a", "b"])
    assert table.to_dict("list") == {"a": ["x", "y"], "b": [1, 2]}


@pytest.mark.parametrize(
    "content",
    [
        "a,b,n\nx,p,1\ny,q,2\n,Total,3",
        "a,n\nx,1\ny,2\nTotal sales,3",
        "a,n\nx,1\ny,2\nSumme,3",
        "a,n\nx,1.1\ny,2.2\nz,4.4\nYhteensä,7.7",
        "a,n\n2024-01-02,$5\n2024-01-03,$6\n2024-01-04,$7\n,$18",
    ],
    ids=ascii,
)
def test_a_total_row_gets_a_question(read, content):
    last = content.count("\n") + 1
    with pytest.raises(ValueError, match=f"last_row={last - 1} .* last_row={last} "):
        read(content)
    assert len(read(content, last_row=last - 1)) == last - 2
    assert len(read(content, last_row=last)) == last - 1


def test_new_rows_are_read_like_the_old(read):
    old = "zip;day;cost;size;n\n01234;25/03/2024;1.234,5;3+;-9\n90210;01/02/2024;7;?;4\n"
    table = read(old + "90210;01/02/2024;7;2;4\n", missing=[-9])
    new = read("zip;day;cost;size;n\n90210;01/02/2024;1.234;2;-9\n90210;;7;?;4", like=table)
    assert new.dtypes.drop("cost").equals(table.dtypes.drop("cost"))
    assert new.iloc[0, :4].tolist() == ["90210", pd.Timestamp("2024-02-01"), 1234, "2"]
    assert new.isna().sum().to_dict() == {"zip": 0, "day": 1, "cost": 0, "size": 1, "n": 1}


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("$28.34M|$5M", "$950K"),
        ("159lbs|160lbs", "72kg"),
        ("159|160", "72kg"),
        ("12%|7%", "30"),
        ("2:05:11|1:58:02", "58:31"),
        ("1.5|2", "tbc"),
    ],
)
def test_new_rows_in_another_unit_get_a_question(read, old, new):
    table = read(with_column(old))
    with pytest.raises(
        ValueError, match=f"'{re.escape(new)}' in row 2.*Earlier rows are written like"
    ):
        read(with_column(new), like=table)


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [("Rp 1.250.000|Rp 15.000", "Rp 15.000", 15000), ("KSh 1,250.50|KSh 5", "KSh 7", 7)],
)
def test_new_rows_lean_on_the_old_for_their_form(read, old, new, expected):
    assert read(with_column(new), like=read(with_column(old)))["x"][0] == expected


def test_a_new_row_with_no_date_still_has_a_column_of_dates(read):
    table = read(with_column("2024-01-02|2024-03-04"))
    assert read(with_column(""), like=table)["x"].dtype.kind == "M"


def test_new_rows_of_a_file_with_no_header(read):
    table = read("p,x\ne,b", header_row=0, names=["a", "b"])
    assert read("e,x", like=table).to_dict("list") == {"a": ["e"], "b": ["x"]}


@pytest.mark.parametrize(("limit", "size"), [("MAX_MEGABYTES", 1e-4), ("MAX_CELLS", 20)])
def test_size_limits(read, monkeypatch, limit, size):
    monkeypatch.setattr(file_cells, limit, size)
    with pytest.raises(ValueError, match="save a sample"):
        read(CLEAN)


WORDS = st.text('xyé,;|\t"\n ', max_size=6).map(lambda middle: f"x{middle}y".replace('" ', '"'))
NUMBERS = st.floats(allow_nan=False)


@settings(derandomize=True, deadline=None, max_examples=100)
@given(
    st.lists(st.tuples(WORDS, NUMBERS, st.integers(-9999, 9999)), min_size=1),
    st.sampled_from(",;\t"),
)
def test_what_the_csv_module_writes_comes_back_exactly(tmp_path_factory, rows, separator):
    file = tmp_path_factory.getbasetemp() / "written.csv"
    with file.open("w", encoding="utf-8", newline="") as stream:
        csv.writer(stream, delimiter=separator).writerows([("word", "number", "count"), *rows])
    assert list(dt.read_table(file, decimal=".").itertuples(index=False, name=None)) == rows


@settings(derandomize=True, deadline=None, max_examples=25)
@given(
    st.lists(st.datetimes(datetime(1970, 1, 1), datetime(2020, 1, 1)), min_size=1),
    st.sampled_from(["%d/%m/%Y", "%d.%m.%y", "%d-%b-%y", "%A, %B %d, %Y", "%Y/%m/%d"]),
    st.sampled_from(["%H:%M:%S.%f", "%I:%M:%S.%f %p"]),
)
def test_what_strftime_writes_comes_back_exactly(tmp_path_factory, moments, day, clock):
    file = tmp_path_factory.getbasetemp() / "moments.csv"
    file.write_text(with_column("|".join(each.strftime(f"{day} {clock}") for each in moments)))
    assert dt.read_table(file, dayfirst=True)["x"].tolist() == moments
