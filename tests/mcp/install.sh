# shellcheck shell=bash
# The reference MCP server that tests/mcp talks to. Source it after bootstrap/packages.sh, in the checkout's root.

need_mcp_server() {
    local package=@modelcontextprotocol/server-everything version=2026.8.31 folder=target/mcp
    if ! command -v node >/dev/null || ! command -v npm >/dev/null; then
        need_packages nodejs npm
    fi
    if ! grep -qs "\"version\": \"$version\"" "$folder/node_modules/$package/package.json"; then
        mkdir -p "$folder"
        npm install --prefix "$folder" --ignore-scripts --no-audit --no-fund --save-exact "$package@$version" >&2
    fi
}
