"""The household's ledger, kept as one CSV file. SKILL.md says how it is used."""

import argparse
import csv
import fcntl
import hashlib
import io
import os
import re
import subprocess
import sys
from collections import Counter, defaultdict
from datetime import date, datetime
from decimal import Decimal
from pathlib import Path

Row = dict[str, str]

COLUMNS = ["날짜", "구분", "분류", "내용", "금액", "결제수단", "메모", "출처"]
KINDS = ["지출", "수입", "이체"]
UNSORTED = "미분류"
# What banks and card companies call their columns, the likeliest first.
HEADINGS = {
    "date": ["거래일시", "거래일자", "거래일", "이용일시", "이용일자", "이용일", "승인일시", "승인일자", "승인일", "날짜", "일자"],
    "text": ["가맹점명", "이용가맹점", "가맹점", "이용하신곳", "이용처", "사용처", "기재내용", "내용", "거래내용", "적요"],
    "paid": ["출금액", "출금금액", "출금", "찾으신금액", "이용금액", "국내이용금액", "승인금액", "사용금액", "거래금액", "금액"],
    "received": ["입금액", "입금금액", "입금", "맡기신금액"],
}
CANCELLED = re.compile(r"\S{0,2}취소(완료|됨|접수|확정|승인|매입|전표\S*)?|\S{0,2}거절")
FOREIGN_CURRENCIES = {"USD", "JPY", "EUR", "CNY", "GBP", "VND", "THB", "TWD", "HKD", "SGD", "PHP", "AUD", "CAD", "CHF"}
# A spreadsheet would take such text for a formula, a number or a date.
NOT_PLAIN_TEXT = re.compile(r"[=+\-@'\t]|[\d\W]+$")


class InputError(Exception):
    """Its message says what to change. Nothing has been written."""


def read_rows(path: Path) -> list[list[str]]:
    """The rows of any file that u1z reads: CSV in any encoding, xls, xlsx, HTML."""
    command = ["/run/u1z/u1z", "read", "--", str(path)]
    read = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
    if read.returncode:
        raise InputError(read.stderr.strip())
    lines = read.stdout.split("\n")
    separator = max([" | ", "\t", ";", ","], key=lambda sign: sum(sign in line for line in lines))
    if separator == " | ":
        return [[cell.strip().replace("\\|", "|") for cell in line.split(separator)] for line in lines]
    return [[cell.strip() for cell in row] for row in csv.reader(io.StringIO(read.stdout), delimiter=separator)]


def parse_day(text: str) -> str:
    """Year first, as Korea writes it. 03/04/27 is refused rather than put in 2003."""
    found = re.match(r"(\d{4})(\d\d)(\d\d)|(\d{4}|[2-9]\d)\s*[-./년]\s*(\d\d?)\s*[-./월]\s*(\d\d?)(?!\d)", text)
    parts = [int(part) for part in found.groups() if part] if found else []
    try:
        year, month, day = parts
        return date(year + 2000 if year < 100 else year, month, day).isoformat()
    except ValueError:
        raise InputError(f"'{text}'는 날짜로 읽을 수 없어요. 2027-03-05처럼 연도부터 있어야 해요.") from None


def parse_won(text: str) -> int:
    plain = re.sub(r"[\s원₩\\]|KRW", "", text).replace("−", "-")
    if plain in ("", "-"):
        return 0
    if plain.startswith("(") and plain.endswith(")"):
        plain = "-" + plain[1:-1]
    if not re.fullmatch(r"[-+]?(\d+|\d{1,3}(,\d{3})+)(\.00?)?", plain):
        raise InputError(f"'{text}'는 원 단위 금액으로 읽을 수 없어요.")
    return int(Decimal(plain.replace(",", "")))


class Ledger:
    def __init__(self, path: Path) -> None:
        self.path = path
        lines = [line for line in read_rows(path) if any(line)] if path.exists() else []
        self.columns = lines[0] if lines else COLUMNS
        if missing := [column for column in COLUMNS if column not in self.columns]:
            raise InputError(f"{path.name}의 첫 줄에 {', '.join(missing)} 열이 없어요.")
        self.rows = [self.parse(line) for line in lines[1:]]

    def parse(self, line: list[str]) -> Row:
        try:
            if any(line[len(self.columns) :]):
                raise InputError("칸이 첫 줄보다 많아요.")
            row = dict.fromkeys(self.columns, "") | {
                column: cell.removeprefix("'") for column, cell in zip(self.columns, line, strict=False)
            }
            if row["구분"] not in [*KINDS, "예산"]:
                raise InputError("구분은 지출, 수입, 이체, 예산 중 하나여야 해요.")
            return row | {"날짜": parse_day(row["날짜"]), "금액": str(parse_won(row["금액"]))}
        except InputError as error:
            raise InputError(f"{self.path.name}의 줄 {line}: {error}") from None

    def append(self, **cells: str) -> None:
        self.rows.append(dict.fromkeys(self.columns, "") | cells)

    def save(self) -> None:
        def cell(column: str, text: str) -> str:
            return "'" + text if column not in ("날짜", "금액") and NOT_PLAIN_TEXT.match(text) else text

        draft = self.path.with_name(f".{self.path.name}.new")
        # Without the byte order mark, Excel shows Hangul garbled.
        with draft.open("w", encoding="utf-8-sig", newline="") as file:
            rows = sorted(self.rows, key=lambda row: row["날짜"])
            csv.writer(file).writerows([self.columns, *([cell(name, row[name]) for name in self.columns] for row in rows)])
            file.flush()
            os.fsync(file.fileno())
        draft.replace(self.path)


def find_columns(line: list[str], args: argparse.Namespace) -> dict[str, int]:
    def plain(heading: str) -> str:
        return re.sub(r"\(.*?\)|[\s/]", "", heading)

    headings = [plain(cell) for cell in line]
    found = {}
    for role, names in HEADINGS.items():
        wanted = [plain(getattr(args, role))] if getattr(args, role) else names
        if places := [headings.index(name) for name in wanted if name in headings]:
            found[role] = places[0]
            # A bank leaves 기재내용 empty for its own lines, such as interest.
            if role == "text" and len(places) > 1:
                found["other text"] = places[1]
    return found if {"date", "text", "paid"} <= found.keys() else {}


def is_cancelled(headings: list[str], line: list[str]) -> bool:
    marked = any("취소" in heading and cell in ("Y", "O", "예") for heading, cell in zip(headings, line, strict=False))
    return marked or any(CANCELLED.fullmatch(cell) for cell in line)


def check_currency(heading: str, line: list[str]) -> None:
    if FOREIGN_CURRENCIES & set(line) and not re.search("원|KRW|국내", heading):
        raise InputError(f"'{heading}' 열이 외화 금액일 수 있어요. 원화 금액인 열의 이름을 --paid로 알려 주세요.")


def read_statement(args: argparse.Namespace) -> list[Row]:
    entries: list[Row] = []
    columns: dict[str, int] = {}
    headings: list[str] = []
    for line in read_rows(args.file):
        if found := find_columns(line, args):
            columns, headings = found, line
            continue
        cells = {role: line[place] if place < len(line) else "" for role, place in columns.items()}
        # A merged amount counts once, and a merged date or name for each of its rows.
        amounts = ["" if cells.get(role, "")[:1] in "↑←" else cells[role] for role in ("paid", "received")]
        has_day = re.search(r"\d", cells.get("date", ""))
        is_total = any(re.fullmatch(r"(총|.*[합소총누]\s*계).*", cell) for cell in line) and not has_day
        if is_total or not re.search(r"\d", "".join(amounts)):
            continue
        is_struck = any("<del>" in cell for cell in cells.values())
        if is_struck or (is_cancelled(headings, line) and not amounts[0].startswith("-")):
            print("취소된 줄이라 넣지 않았어요:", " ".join(line))
            continue
        try:
            if not args.paid:
                check_currency(headings[columns["paid"]], line)
            day, paid, received = parse_day(cells["date"].lstrip("↑")), parse_won(amounts[0]), parse_won(amounts[1])
        except InputError as error:
            raise InputError(f"명세서의 줄 {line}: {error}") from None
        # One column of amounts, beside one that says which way the money went.
        if "received" not in columns and {"입금", "수입"} & set(line):
            paid, received = 0, paid
        elif "received" not in columns and "출금" in line:
            paid = abs(paid)
        text = (cells["text"] or cells.get("other text", "")).lstrip("↑")
        for kind, won in [("지출", paid), ("수입", received)]:
            if won:
                entries.append({"날짜": day, "구분": kind, "내용": text, "금액": str(won)})
    if not columns:
        raise InputError("날짜, 내용, 금액 열을 찾지 못했어요. 파일을 보고 --date, --text, --paid로 열 이름을 알려 주세요.")
    negative = sum(entry["구분"] == "지출" and entry["금액"].startswith("-") for entry in entries)
    if "received" not in columns and negative * 2 >= len(entries) > 2:
        raise InputError("음수 금액이 환불인지 출금인지 알 수 없어요. 출금액과 입금액 열로 나눠서 넣어 주세요.")
    return entries


def import_statement(ledger: Ledger, args: argparse.Namespace) -> None:
    """A row's 출처 remembers the line that it came from, however the row is reworded later."""
    imported = Counter((row["출처"], row["결제수단"]) for row in ledger.rows)
    elsewhere = {row["출처"]: row["결제수단"] for row in ledger.rows if row["결제수단"] != args.account}
    sorted_before = {(row["내용"], row["구분"] == "수입"): row for row in ledger.rows if row["분류"] != UNSORTED}
    by_hand = defaultdict(list)
    for row in ledger.rows:
        if not row["출처"] and row["결제수단"] in ("", args.account):
            by_hand[row["날짜"], row["구분"], row["금액"]].append(row)
    added = known = 0
    for entry in read_statement(args):
        source = "s" + hashlib.sha256("".join("|".join(entry.values()).split()).encode()).hexdigest()[:10]
        origin = {"출처": source, "결제수단": args.account}
        # Counted, since two coffees of one price on one day are two.
        if imported[source, args.account] > 0:
            imported[source, args.account] -= 1
            known += 1
        elif source in elsewhere and not args.another:
            raise InputError(
                f"{entry['날짜']} {entry['내용']} 내역이 '{elsewhere[source]}'에 이미 있어요. "
                "같은 카드나 계좌라면 그 이름을, 다른 것이라면 --another를 주세요."
            )
        elif written := by_hand[entry["날짜"], entry["구분"], entry["금액"]]:
            print(f"직접 적은 것과 같은 건으로 봤어요: {entry['날짜']} {written[-1]['내용']} = {entry['내용']}")
            written.pop().update(origin)
            known += 1
        else:
            before = sorted_before.get((entry["내용"], entry["구분"] == "수입"))
            sorting = {"분류": before["분류"], "구분": before["구분"]} if before else {"분류": UNSORTED}
            ledger.append(**entry | origin | sorting)
            added += 1
    print(f"새로 {added}건, 이미 있던 것 {known}건")
    if unsorted := sorted({row["내용"] for row in ledger.rows if row["분류"] == UNSORTED}):
        print(f"{UNSORTED}:", ", ".join(unsorted))


def add(ledger: Ledger, args: argparse.Namespace) -> None:
    day, won = parse_day(args.day), parse_won(args.won)
    ledger.append(날짜=day, 구분=args.kind, 분류=args.category, 내용=args.text, 금액=str(won), 결제수단=args.account, 메모=args.note)
    print(f"적었어요: {day} {args.text} {won:,}원 ({args.kind}, {args.category})")


def classify(ledger: Ledger, args: argparse.Namespace) -> None:
    for name in args.names:
        rows = [row for row in ledger.rows if row["구분"] != "예산" and row["내용"] == name]
        if not rows:
            raise InputError(f"내용이 '{name}'인 줄이 없어요.")
        for row in rows:
            row.update(분류=args.category, 구분="이체" if args.category == "이체" else row["구분"])
        print(f"{name}: {len(rows)}건을 {args.category}(으)로")


def set_budget(ledger: Ledger, args: argparse.Namespace) -> None:
    first, won = parse_day(f"{args.month}-01"), parse_won(args.won)
    ledger.rows = [row for row in ledger.rows if (row["날짜"], row["구분"], row["분류"]) != (first, "예산", args.category)]
    ledger.append(날짜=first, 구분="예산", 분류=args.category, 금액=str(won))
    print(f"{first[:7]}부터 {args.category} 예산은 달마다 {won:,}원")


def report(ledger: Ledger, args: argparse.Namespace) -> None:
    month = parse_day(f"{args.month}-01")[:7]
    spent: Counter[str] = Counter()
    budgets, income = {}, 0
    for row in sorted(ledger.rows, key=lambda row: row["날짜"]):
        if row["구분"] == "예산" and row["날짜"][:7] <= month:
            budgets[row["분류"]] = int(row["금액"])
        elif row["구분"] == "지출" and row["날짜"][:7] == month:
            spent[row["분류"]] += int(row["금액"])
        elif row["구분"] == "수입" and row["날짜"][:7] == month:
            income += int(row["금액"])
    print(f"{month} 수입 {income:,}원, 지출 {spent.total():,}원")
    for category in sorted(spent.keys() | budgets.keys(), key=lambda name: (-spent[name], name)):
        line = f"- {category} {spent[category]:,}원"
        if budget := budgets.get(category):
            left = budget - spent[category]
            line += f" (예산 {budget:,}원, {abs(left):,}원 {'남음' if left >= 0 else '초과'})"
        print(line)


def arguments() -> argparse.Namespace:
    this_month = datetime.now().astimezone().strftime("%Y-%m")
    parser = argparse.ArgumentParser()
    parser.add_argument("--ledger", type=Path, default=Path(os.environ["U1Z_HOME"], "doc", "가계부.csv"))
    commands = parser.add_subparsers(required=True)

    def command(name: str, run: object, *positional: str) -> argparse.ArgumentParser:
        added = commands.add_parser(name)
        added.set_defaults(run=run)
        for argument in positional:
            added.add_argument(argument)
        return added

    adding = command("add", add, "day", "category", "text", "won")
    adding.add_argument("--kind", choices=KINDS, default="지출")
    adding.add_argument("--account", default="")
    adding.add_argument("--note", default="")
    importing = command("import", import_statement, "file", "account")
    importing.add_argument("--another", action="store_true")
    for role in HEADINGS:
        importing.add_argument(f"--{role}")
    command("classify", classify, "category").add_argument("names", nargs="+")
    command("budget", set_budget, "category", "won").add_argument("--month", default=this_month)
    command("report", report).add_argument("--month", default=this_month)
    return parser.parse_args()


def main() -> None:
    args = arguments()
    # Two members may write at once.
    fcntl.flock(os.open(args.ledger.parent, os.O_RDONLY), fcntl.LOCK_EX)
    try:
        ledger = Ledger(args.ledger)
        before = [dict(row) for row in ledger.rows]
        args.run(ledger, args)
        if ledger.rows != before:
            ledger.save()
    except InputError as error:
        sys.exit(f"가계부는 그대로예요. {error}")


if __name__ == "__main__":
    main()
