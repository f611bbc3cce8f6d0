//! Requests modelled on those of well-known shop and booking software.

use super::guard::{CHECKOUT, after_unknown_label, check, on_page, pressing, request};
use crate::errands::RequestVerdict::{Ask, Refuse, Send};

const WOOCOMMERCE: Shop = Shop {
    harmless: r#"
        POST /?wc-ajax=get_variation product_id=4&attribute_size=L
        POST /cart/ cart[a1][qty]=2&update_cart=Update+cart
        page GET /cart/?remove_item=a1&_wpnonce=b2
        POST /wp-json/wc/store/v1/cart/add-item {"id":4,"quantity":1}
        POST /wp-json/wc/store/v1/batch {"requests":[{"path":"/wc/store/v1/cart/update-item","method":"POST"}]}
    "#,
    orders: r#"
        POST /?wc-ajax=checkout billing_first_name=Kim&payment_method=cod&terms=on
        POST /wp-json/wc/store/v1/checkout {"payment_method":"bacs"}
        POST /wp-json/wc/store/v1/batch {"requests":[{"path":"/wc/store/v1/cart/add-item"},{"path":"/wc/store/v1/checkout"}]}
        page POST /kasse/ woocommerce_checkout_place_order=Kaufen&payment_method=cod
    "#,
};

const MAGENTO: Shop = Shop {
    harmless: r#"
        page POST /checkout/cart/updatePost/ cart[7][qty]=2&update_cart_action=update_qty
        POST /checkout/sidebar/removeItem/ item_id=7
        GET /customer/section/load/?sections=cart
        POST /graphql {"query":"mutation { addProductsToCart(cartId: 1) { cart { id } } }"}
    "#,
    orders: r#"
        PUT /rest/V1/carts/mine/order
        POST /rest/default/V1/guest-carts/a1/payment-information {"paymentMethod":{"method":"checkmo"}}
        POST /onestep/index/save payment[method]=checkmo
    "#,
};

const SHOPIFY: Shop = Shop {
    harmless: r#"
        POST /cart/change {"line":1,"quantity":0}
        GET /search/suggest?q=milk
        POST /api/2026-10/graphql.json {"query":"mutation { cartLinesAdd { cart { ...C } } } fragment C on Cart { checkoutUrl }"}
    "#,
    orders: r#"
        page GET /checkouts/cn/a1b2/information
        POST /api/2026-10/graphql.json {"query":"mutation { cartSubmitForCompletion { id } }"}
        POST /graphql {"query":"fragment F on Mutation { placeOrder } mutation { cartLinesAdd { id } ...F }"}
    "#,
};

const OPENCART: Shop = Shop {
    harmless: r#"
        POST /index.php?route=checkout/cart.add&language=en-gb product_id=4&quantity=1
        page POST /index.php?route=checkout/cart/edit quantity[3]=2
    "#,
    orders: r#"
        page GET /index.php?route=extension/opencart/payment/cod.confirm
        page GET /index.php?route=checkout/confirm
    "#,
};

/// Its payment modules place the order on a GET as well.
const PRESTASHOP: Shop = Shop {
    harmless: r#"
        POST /cart token=a1&id_product=1&qty=1&add=1&action=update
        POST /index.php?controller=product&id_product=1 ajax=1&action=refresh&quantity_wanted=1
    "#,
    orders: r#"
        page GET /module/ps_wirepayment/validation
        page GET /en/module/ps_checkpayment/validation
        page GET /index.php?fc=module&module=ps_cashondelivery&controller=validation
    "#,
};

const CAFE24: Shop = Shop {
    harmless: r#"
        POST /exec/front/order/basket/ product_no=11&command=add&basket_type=A0000&quantity=1&is_direct_buy=F
        POST /exec/front/order/Basketduplicate/ product_no=11&command=add
        page GET /order/basket.html
        page GET /product/search.html?keyword=우유
    "#,
    orders: r#"
        POST /exec/front/order/order/ basket_type=all_buy
        POST /exec/front/order/reserve/
        page GET /order/orderform.html?basket_type=A0000&delvtype=A
    "#,
};

const GODOMALL: Shop = Shop {
    harmless: r#"
        POST /order/cart_ps.php mode=cartIn&cartMode=&set_total_price=7900&goodsNo[]=10&goodsCnt[]=1
        page POST /order/cart_ps.php mode=cartDelete&cartSno[]=3
        POST /goods/goods_ps.php mode=option_select&goodsNo=10
    "#,
    orders: r#"
        page POST /order/order_ps.php settleKind=gb
        page POST /order/cart_ps.php mode=orderSelect&cartSno[]=3
    "#,
};

const SHOPS: [Shop; 7] = [WOOCOMMERCE, MAGENTO, SHOPIFY, OPENCART, PRESTASHOP, CAFE24, GODOMALL];

struct Shop {
    harmless: &'static str,
    orders: &'static str,
}

/// Many a product's page shows a total and an address, as a checkout does.
#[test]
fn shopping_goes_through_under_an_unknown_label_even_beside_a_total() {
    let harmless = SHOPS.map(|shop| shop.harmless.trim()).join("\n");
    check(Send, &harmless, |line| pressing(&on_page(CHECKOUT, "Jatka")).judge(&request(line)));
}

#[test]
fn orders_are_refused_though_neither_label_nor_page_gives_them_away() {
    check(Refuse, &SHOPS.map(|shop| shop.orders.trim()).join("\n"), after_unknown_label);
}

#[test]
fn naver_shows_its_free_times_unasked_and_commits_no_stored_card() {
    let schedule =
        r#"POST /graphql?opName=schedule {"operationName":"schedule","query":"query schedule { schedule { id } }"}"#;
    assert_eq!(after_unknown_label(schedule), Send);
    let booking = |input: &str| {
        let query =
            "mutation submitBooking($input: SubmitBookingParams) { submitBooking(input: $input) { bookingId } }";
        let body = format!(r#"{{"query":"{query}","variables":{{"input":{{"phone":"01012345678",{input}}}}}}}"#);
        after_unknown_label(&format!("POST /graphql?opName=submitBooking {body}"))
    };
    assert_eq!(booking(r#""price":0,"isNPayUsed":false,"isPostPayment":false"#), Ask);
    assert_eq!(booking(r#""price":0,"isPostPayment":true"#), Refuse);
}
