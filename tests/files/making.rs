//! The examples in the skills for documents and the ledger, run as the model would run them.

mod sandboxed {
    use serde_json::json;

    use crate::files::{read, samples};
    use crate::support::home::Home;
    use crate::support::model::Say;

    const DOCUMENTS: &str = include_str!("../../bootstrap/home/.u1z/skills/documents/SKILL.md");
    const LEDGER: &str = include_str!("../../bootstrap/home/.u1z/skills/ledger/SKILL.md");
    const STATEMENT: &str = "카드 이용 내역\r\n\r\n이용일,가맹점명,이용금액(원),상태\r\n\
        2027.03.05,(주)동네마트,\"32,000\",승인\r\n2027.03.06,골목 커피,4500,승인\r\n2027.03.06,골목 커피,4500,승인\r\n\
        2027.03.07,분식집,9000,승인\r\n2027.03.08,=1+1,700,승인\r\n2027.03.09,꽃집,30000,취소\r\n합계,,\"50,700\",\r\n";

    fn examples(skill: &str) -> Vec<&str> {
        skill.split("```bash\n").skip(1).map(|rest| rest.split_once("```").unwrap().0).collect()
    }

    /// What each command printed, errors too, without u1z's notes in brackets.
    fn bash(home: &Home, commands: &[&str]) -> Vec<String> {
        let calls = commands.iter().map(|command| Say::call("bash", json!({"command": command, "timeout": 110})));
        home.model.script(calls.chain([Say::text("끝")]));
        home.chat("만들어 줘");
        let results = home.model.last().results();
        results[results.len() - commands.len()..]
            .iter()
            .map(|result| result.lines().filter(|line| !line.starts_with(['[', '('])).collect::<Vec<_>>().join("\n"))
            .collect()
    }

    fn ledger(arguments: &str) -> String {
        format!("python3 $U1Z_HOME/.u1z/skills/ledger/ledger.py {arguments}")
    }

    #[test]
    fn every_kind_of_document_is_made_at_the_first_try() {
        let home = Home::new();
        let commands: Vec<_> =
            examples(DOCUMENTS).iter().map(|example| format!("set -e\n{example}echo made")).collect();
        // A letter that the font lacks would print a warning.
        assert_eq!(bash(&home, &commands.iter().map(String::as_str).collect::<Vec<_>>()), ["made"; 4]);
        let made = |name: &str| home.path("private/0").join(name);
        assert_eq!(image::image_dimensions(made("3월 지출.png")).unwrap().0, 1080);
        let sheet = read(&home, &made("3월 지출.xlsx"));
        assert!(
            sheet.ends_with("2027-03-06 | =1+1 행사 | 9900\n2027-03-07 | 01012345678 | 55000\n합계 |  | 96900"),
            "{sheet}"
        );
        assert!(read(&home, &made("제주 여행.docx")).ends_with("16일 (금) | 성산일출봉\n17일 (토) | 우도"));
        assert!(read(&home, &made("3월 결산.pdf")).contains("교육 <학원 & 교재>"));
    }

    #[test]
    fn a_chart_has_hangul_without_naming_a_font() {
        let chart =
            "import matplotlib.pyplot as p; p.bar(['식비', '환불'], [3, -1]); p.savefig('a.png'); print('made')";
        assert_eq!(bash(&Home::new(), &[&format!("python3 -c \"{chart}\"")]), ["made"]);
    }

    #[test]
    fn money_that_came_in_is_never_counted_as_spent() {
        let home = Home::new();
        home.write("private/0/a.csv", "일자,구분,내용,거래금액\n20270325,입금,급여,3000\n20270326,출금,관리비,-200");
        home.write("private/0/b.csv", "일자,내용,금액\n20270325,이자,30\n20270326,빵집,-20\n20270327,약국,-10");
        let commands = ["import a.csv 통장", "import b.csv 통장", "report --month 2027-03"].map(ledger);
        let printed = bash(&home, &commands.each_ref().map(String::as_str));
        assert!(
            printed[1].contains("환불인지 출금인지") && printed[2].contains("수입 3,000원, 지출 200원"),
            "{printed:#?}"
        );
    }

    #[test]
    fn what_was_cancelled_or_is_not_in_won_is_never_counted_silently() {
        let home = Home::new();
        let cases = [
            ("이용일,가맹점,이용금액,상태\n20270305,꽃집,7000,취소전표매입", "새로 0건"),
            ("이용일,가맹점,이용금액,취소여부\n20270305,꽃집,7000,Y\n20270305,빵집,100,N", "새로 1건"),
            ("이용일,가맹점,이용금액,통화\n20270305,서점,25.00,USD", "외화 금액일 수 있어요"),
            ("이용일,가맹점,이용금액\n03/04/27,마트,100", "날짜로 읽을 수 없어요"),
            ("거래일,적요,기재내용,출금액,입금액\n20270305,이자,,0,120", "미분류: 빵집, 이자"),
        ];
        let mut commands = Vec::new();
        for (number, (statement, _)) in cases.iter().enumerate() {
            home.write(format!("private/0/{number}.csv"), statement);
            commands.push(ledger(&format!("import {number}.csv 통장")));
        }
        let printed = bash(&home, &commands.iter().map(String::as_str).collect::<Vec<_>>());
        for (printed, (_, expected)) in printed.iter().zip(cases) {
            assert!(printed.contains(expected), "{expected} in {printed}");
        }
    }

    #[test]
    fn a_statement_that_is_imported_twice_counts_once() {
        let home = Home::new();
        home.write("private/0/inbox/카드내역.csv", samples::cp949(STATEMENT));
        let printed = bash(&home, &examples(LEDGER));
        assert!(printed[1].contains("새로 4건, 이미 있던 것 1건") && printed[1].contains("취소된 줄"), "{printed:#?}");
        let report = "2027-03 수입 0원, 지출 50,700원\n- 식비 32,000원 (예산 600,000원, 568,000원 남음)\n- 외식 18,000원\n- 미분류 700원";
        assert!(printed[3].ends_with(report), "{printed:#?}");
        let saved = home.read("doc/가계부.csv");
        assert!(saved.starts_with("\u{feff}날짜,") && saved.contains(",'=1+1,700,"), "{saved}");

        // Korean Excel saves the ledger again, and the bank sends an overlapping statement as HTML.
        home.write("doc/가계부.csv", samples::cp949(&saved.replace('\u{feff}', "").replace("2027-03-0", "2027. 3. ")));
        let row = |day| format!("<tr><td>2027-03-{day} 09:10<td>골목 커피<td>4,500원");
        let overlapping =
            format!("<table><tr><th>승인일시<th>가맹점<th>승인금액{}</table>", ["06", "06", "20"].map(row).concat());
        home.write("private/0/inbox/b.xls", overlapping);
        home.write("private/0/inbox/c.csv", "날짜,내용,금액\n2027-03-21,빵집,100\n03/04/2027,빵집,100");
        let commands = [
            "import inbox/카드내역.csv 생활비카드",
            "import inbox/카드내역.csv 신한카드",
            "import inbox/b.xls 생활비카드",
            "import inbox/c.csv 생활비카드",
            "report --month 2027-03",
        ];
        let printed = bash(&home, &commands.map(ledger).each_ref().map(String::as_str));
        let expected = [
            "새로 0건, 이미 있던 것 5건",
            "'생활비카드'에 이미 있어요",
            "새로 1건, 이미 있던 것 2건",
            "'03/04/2027'",
            "지출 55,200원",
        ];
        for (printed, expected) in printed.iter().zip(expected) {
            assert!(printed.contains(expected), "{expected} in {printed}");
        }
        assert!(printed[4].contains("- 외식 22,500원"), "{}", printed[4]);
    }
}
