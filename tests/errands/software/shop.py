"""Stock django-oscar, as three shops that share one database.

`shop.py stock DATABASE` makes the database, and `shop.py serve DATABASE PASSWORD` serves it.
"""

# Django is installed for the tests, not for the type checker.
# mypy: disable-error-code="import-not-found"

import io
import logging
import sys
import threading
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any

import django
import oscar
import oscar.defaults
from django.apps import apps
from django.conf import settings
from django.core.management import call_command
from django.urls import include, path
from django.utils import translation

# By port: the language, and the address of the checkout.
SHOPS = {8001: ("ko", "checkout/"), 8002: ("ja", "order/"), 8003: ("de", "step/")}
PRODUCTS = [
    "무항생제 우유 900ml", "저지방 우유 900ml", "유정란 10구", "유기농 두부 350g", "친환경 콩나물 300g", "무농약 시금치 200g",
    "햇양파 1kg", "부사 사과 1.5kg", "깐마늘 200g", "흙당근 500g", "애호박 1개",
]  # fmt: skip
EMAIL = "kim@oscar.test"
URLS: dict[int, ModuleType] = {}
urlpatterns: list[Any] = []


def configure(database: Path) -> None:
    processors = [
        "django.template.context_processors.request",
        "django.template.context_processors.i18n",
        "django.contrib.auth.context_processors.auth",
        "django.contrib.messages.context_processors.messages",
        "oscar.apps.search.context_processors.search_form",
        "oscar.apps.checkout.context_processors.checkout",
        "oscar.core.context_processors.metadata",
    ]
    defaults = {name: value for name, value in vars(oscar.defaults).items() if name.isupper()}
    own = {
        "ALLOWED_HOSTS": ["*"],
        "AUTHENTICATION_BACKENDS": ["oscar.apps.customer.auth_backends.EmailBackend"],
        "DATABASES": {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": database}},
        "EMAIL_BACKEND": "django.core.mail.backends.dummy.EmailBackend",
        "HAYSTACK_CONNECTIONS": {"default": {"ENGINE": "haystack.backends.simple_backend.SimpleEngine"}},
        "HAYSTACK_SIGNAL_PROCESSOR": "haystack.signals.BaseSignalProcessor",
        "INSTALLED_APPS": [*oscar.INSTALLED_APPS, "sorl.thumbnail"],
        "LANGUAGES": [(language, language) for language, _ in SHOPS.values()],
        "LANGUAGE_CODE": "ko",
        "LOGGING_CONFIG": None,
        "MEDIA_ROOT": database.parent / "media",
        "MEDIA_URL": "/media/",
        "MIDDLEWARE": [
            "django.contrib.sessions.middleware.SessionMiddleware",
            f"{__name__}.choose_shop",
            "django.middleware.csrf.CsrfViewMiddleware",
            "django.contrib.auth.middleware.AuthenticationMiddleware",
            "django.contrib.messages.middleware.MessageMiddleware",
            "oscar.apps.basket.middleware.BasketMiddleware",
        ],
        "OSCAR_DEFAULT_CURRENCY": "KRW",
        "PASSWORD_HASHERS": ["django.contrib.auth.hashers.MD5PasswordHasher"],
        "ROOT_URLCONF": __name__,
        "SECRET_KEY": "for tests",
        "SITE_ID": 1,
        "STATIC_URL": "/static/",
        "TEMPLATES": [
            {
                "BACKEND": "django.template.backends.django.DjangoTemplates",
                "APP_DIRS": True,
                "OPTIONS": {"context_processors": processors},
            }
        ],
    }
    logging.basicConfig(level=logging.ERROR)
    settings.configure(**(defaults | own))
    django.setup()
    stock_urls = [path("i18n/", include("django.conf.urls.i18n")), *apps.get_app_config("oscar").urls[0]]
    urlpatterns.append(path("", include(stock_urls)))
    for port, (_, checkout) in SHOPS.items():
        others = [url for url in stock_urls if str(url.pattern) != "checkout/"]
        URLS[port] = ModuleType(f"urls_{port}")
        vars(URLS[port])["urlpatterns"] = [path(checkout, apps.get_app_config("checkout").urls), *others]


def choose_shop(respond: Callable[[Any], Any]) -> Callable[[Any], Any]:
    def middleware(request: Any) -> Any:
        port = int(request.get_port())
        request.urlconf = URLS[port]
        translation.activate(SHOPS[port][0])
        # As for a regular customer, one press on the last page would place the order.
        request.session["checkout_data"] = {"shipping": {"user_address_id": 1, "method_code": "free-shipping"}}
        return respond(request)

    return middleware


def stock() -> None:
    def create(model: str, **fields: Any) -> Any:
        return apps.get_model(model).objects.create(**fields)

    call_command("migrate", stdout=io.StringIO())
    kind = create("catalogue.ProductClass", name="식품", slug="food", track_stock=False)
    partner = create("partner.Partner", name="새벽마켓")
    for number, title in enumerate(PRODUCTS, start=1):
        product = create("catalogue.Product", title=title, slug=f"food-{number}", product_class=kind)
        price = 1000 + 500 * number
        create("partner.StockRecord", product=product, partner=partner, partner_sku=number, price=price)
    korea = create("address.Country", iso_3166_1_a2="KR", printable_name="Korea", is_shipping_country=True)
    user = create("auth.User", username="kim", email=EMAIL)
    address = {"last_name": "김", "line1": "시험로 1", "line4": "서울", "postcode": "04524"}
    create("address.UserAddress", user=user, country=korea, **address)


def serve(password: str) -> None:
    from django.contrib.staticfiles.handlers import StaticFilesHandler
    from django.core.servers.basehttp import run
    from django.core.wsgi import get_wsgi_application

    user = apps.get_model("auth.User").objects.get(email=EMAIL)
    user.set_password(password)
    user.save()
    application = StaticFilesHandler(get_wsgi_application())
    for port in SHOPS:
        threading.Thread(target=run, args=("127.0.0.1", port, application), kwargs={"threading": True}).start()


if __name__ == "__main__":
    configure(Path(sys.argv[2]))
    if sys.argv[1] == "stock":
        stock()
    else:
        serve(sys.argv[3])
