#!/usr/bin/env bash
# Builds the site from the Markdown files in PAGES and the headers in HEADERS, and checks its links.
# usage: build.sh SITE_DIRECTORY WORK_DIRECTORY
set -euo pipefail

declare -rx SITE=$1 SITE_WORK=$2
declare -r here=docs/site

# Doxygen reads a page as one C comment, which a comment in its text must not end.
convert_page() {
    echo '/**'
    PAGE=$1 pandoc --fail-if-warnings -f gfm -t html --wrap=none --lua-filter $here/page.lua "$1" |
        sed 's|\*/|*\&#47;|g; s|/\*|/\&#42;|g'
    echo '*/'
}

# Prints each link of the site whose page or anchor is missing.
broken_links() {
    local page link target anchor
    cd "$SITE"
    grep -oHE '(href|src)="[^":]+"' -- *.html | sed -E 's/:[a-z]+="/ /; s/"$//' |
        awk '$2 ~ /^#/ { $2 = $1 $2 } !seen[$2]++' |
        while read -r page link; do
            IFS='#' read -r target anchor <<<"$link"
            [[ -e $target ]] && { [[ -z $anchor ]] || grep -qE "(id|name)=\"$anchor\"" "$target"; } ||
                echo "$page: broken link to $link"
        done
}

rm -rf "$SITE" "$SITE_WORK/pages"
mkdir -p "$SITE" "$SITE_WORK/pages"
echo 'const SECTIONS = [];' >"$SITE/sections.js"
for page in $PAGES; do convert_page "$page" >"$SITE_WORK/pages/${page//\//-}.dox"; done
doxygen $here/Doxyfile

broken=$(broken_links)
[[ -z $broken ]] || {
    echo "$broken" >&2
    exit 1
}
