# shellcheck shell=bash
# The shop software and the widgets that tests/errands drives. Source it after bootstrap/packages.sh, in the checkout's root.

need_errand_software() {
    local source=tests/errands/software folder=${XDG_CACHE_HOME:-$HOME/.cache}/u1z-tests/errands version package
    version=$(cat $source/{install.sh,requirements.txt,shop.py} | sha256sum)
    [ "$(cat "$folder/version" 2>/dev/null)" != "$version" ] || return 0

    echo "Installing django-oscar, antd and flatpickr in $folder" >&2
    command -v npm >/dev/null || need_packages nodejs npm
    need_packages python3-venv
    mkdir -p "$folder"
    [ -x "$folder/python/bin/pip" ] || python3 -m venv "$folder/python"
    "$folder/python/bin/pip" install --quiet --disable-pip-version-check --no-compile -r $source/requirements.txt
    rm -f "$folder/shop.db"
    "$folder/python/bin/python" $source/shop.py stock "$folder/shop.db"

    # A page needs only each package's bundle, and none of its dependencies.
    for package in antd@5.29.3:dist/antd.min.js dayjs@1.11.23:dayjs.min.js \
        flatpickr@4.6.13:dist/flatpickr.min.{js,css} \
        react@18.3.1:umd/react.production.min.js react-dom@18.3.1:umd/react-dom.production.min.js; do
        (cd "$folder" && archive=$(npm pack --silent --ignore-scripts "${package%:*}") &&
            tar xf "$archive" --transform 's|.*/|widgets/|' "package/${package#*:}" && rm "$archive")
    done
    echo "$version" >"$folder/version"
}
