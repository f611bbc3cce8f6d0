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

#[test]
fn a_product_is_named_once_and_a_menu_is_not_repeated() {
    let card = r#"- link "우유" [ref=e1]
  - image "우유"
- heading "우유" [level=3, ref=e2]
  - link "우유" [ref=e3]
- StaticText "2,900원"
- link "삭제" [ref=e4]
- link "삭제" [ref=e5]"#;
    assert_eq!(Outline::of(card).part(1), "@e3 link 우유\n2,900원\n@e4 link 삭제\n@e5 link 삭제\n");

    let page = |first: usize, product: &str| {
        let names = ["채소", "과일", "고기", "생선", "반찬", "장바구니", product].into_iter().zip(first..);
        Outline::of(&names.map(|(name, at)| format!("- link \"{name}\" [ref=e{at}]\n")).collect::<String>())
    };
    insta::assert_snapshot!(page(11, "두부").without_menus_of(&page(1, "우유")).part(1), @r#"
    [6 links from "채소" on, as before. To see them: snapshot]
    @e16 link 장바구니
    @e17 link 두부
    "#);
}

#[test]
fn each_choice_of_a_time_picker_is_one_named_control() {
    let tree = r#"- generic "18 19" [ref=e1]
  - listitem [ref=e2] clickable [onclick]
    - generic [ref=e3] clickable [cursor:pointer]
      - StaticText "18"
  - listitem [ref=e4] clickable [onclick]
    - generic [ref=e5] clickable [cursor:pointer]
      - StaticText "19""#;
    assert_eq!(Outline::of(tree).part(1), "@e1 generic 18 19\n@e3 clickable 18\n@e5 clickable 19\n");
}
