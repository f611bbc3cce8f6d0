//! What the model reads of a page.

use crate::errands::outline::Outline;

const TREE: &str = r#"- heading "가게" [level=1, ref=e1]
  - StaticText "가게"
- list
  - listitem [level=1]
    - ListMarker "• "
    - link "우유: \"1L\"" [ref=e10]
    - StaticText " 2,900원"
- combobox "수량" [expanded=false, ref=e2]: 1
  - MenuListPopup
    - option "1" [selected, ref=e11]
    - option "2" [ref=e12]
- checkbox "동의" [checked=false, ref=e3]
- generic [ref=e7] clickable [cursor:pointer, onclick]
  - StaticText "더 보기"
- Iframe [ref=e9]
  - button "담기" [disabled, ref=e13]"#;

#[test]
fn a_page_is_its_text_and_controls() {
    insta::assert_snapshot!(Outline::of(TREE).part(1), @r#"
    # 가게
    @e10 link 우유: "1L"
    2,900원
    @e2 combobox 수량 = 1; options: 1 | 2
    @e3 checkbox 동의
    @e7 clickable 더 보기
    @e9 Iframe
    @e13 button 담기 (disabled)
    "#);
}

#[test]
fn a_small_change_is_told_alone() {
    let before = Outline::of(TREE);
    let changes = Outline::of(&TREE.replace("checked=false", "checked=true")).changes_since(&before);
    let expected = "  @e2 combobox 수량 = 1; options: 1 | 2\n+ @e3 checkbox 동의 (checked)\n\
        [Lines replaced or gone: 1. The rest is as it was.]\n";
    assert_eq!(changes.unwrap(), expected);
    assert_eq!(Outline::of("- button \"끝\" [ref=e1]").changes_since(&before), None);
}

#[test]
fn a_long_page_comes_in_parts_that_lose_nothing() {
    let outline = Outline::of(&(0..1000).map(|at| format!("- link \"상품\" [ref=e{at}]\n")).collect::<String>());
    let parts = [1, 2, 3].map(|number| outline.part(number));
    assert!(parts.iter().all(|part| part.len() < 8100) && parts[2].contains("Part 3 of 3"));
    assert_eq!(parts.concat().matches("link 상품").count(), 1000);
}

#[test]
fn slots_days_and_quantities_stay_whatever_their_surroundings_are_called() {
    let tree = r#"- list
  - listitem [level=1, ref=e1] clickable [onclick]
    - StaticText "18:00"
- table "2027년 3월"
  - row
    - cell "2" [ref=e2] clickable [onclick]
      - StaticText "2"
    - cell "3" [ref=e3]
- region "우유 1L"
  - generic [ref=e4] clickable [cursor:pointer]
  - StaticText "1"
- combobox "시간" [ref=e5]: 17시
  - option "18시" [disabled, ref=e6]"#;
    insta::assert_snapshot!(Outline::of(tree).part(1), @r"
    @e1 clickable 18:00
    2027년 3월
    @e2 clickable 2
    3
    우유 1L
    @e4 clickable
    1
    @e5 combobox 시간 = 17시; options: 18시 (disabled)
    ");
}

#[test]
fn a_long_text_is_there_to_its_end() {
    for text in ["설명 ".repeat(1000), "설명".repeat(1000)] {
        let outline = Outline::of(&format!("- LayoutTableCell \"{text} 알레르기: 땅콩\""));
        let whole = outline.part(1);
        assert!(whole.ends_with("알레르기: 땅콩\n") && whole.matches('설').count() == 1000, "{whole}");
    }
}
