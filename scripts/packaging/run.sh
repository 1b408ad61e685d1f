# shellcheck shell=bash disable=SC2154 # scripts/release sets the variables.
# Sourced by scripts/release. It checks the packages in the folder $files. Every library that it
# reads or runs comes out of a package, and not out of the build.

# What has passed, by "PACKAGE PLATFORM".
declare -A passed
export WINEPREFIX=$build/wine WINEDEBUG=-all

check_libraries() {
    PYTHONPATH=api python3 scripts/packaging/libraries.py "$files"
}

wine() {
    [[ -d $WINEPREFIX ]] || /usr/lib/wine/wine64 wineboot --init
    # Under Wine, Python cannot start if a standard stream is a plain file.
    /usr/lib/wine/wine64 "$@" </dev/null 2> >(cat >&2)
}

# Runs tests/unit/golden.c on the NuGet package's library, which exports the C API.
run_golden_hashes() {
    local nuget=$scratch/nuget where program=$build/$1/bin/test-shared-golden
    local folder=$nuget/runtimes/${runtime[$1]}/native
    [[ -d $nuget ]] || python3 -m zipfile -e "$files/Tilelore.$version.nupkg" "$nuget"
    cmake --build "$build/$1" --target test-shared-golden -- --quiet
    case $1 in
    linux-x86_64) LD_LIBRARY_PATH=$folder "$program" ;;
    linux-arm64)
        where=", under QEMU"
        qemu-aarch64 -L /usr/aarch64-linux-gnu -E "LD_LIBRARY_PATH=$folder" "$program"
        ;;
    windows-x86_64)
        where=", under Wine"
        # Windows looks for a DLL beside the program first.
        cp "$program.exe" "$folder"
        wine "$folder/test-shared-golden.exe"
        ;;
    *) fail "nothing here can run $1" ;;
    esac
    passed[NuGet $1]="the golden hashes${where-}"
}

run_linux_packages() {
    bindings/python/test "$files"/*-"${wheel_tag[linux-x86_64]}".whl
    passed[wheel linux-x86_64]="the binding's tests, with the golden answers and the manual's examples"
    bindings/godot/test "$files/tilelore-godot-$version.zip"
    passed[Godot linux-x86_64]=${passed[wheel linux-x86_64]}
    python3 bindings/csharp/tests/examples.py "$files"
    passed[NuGet linux-x86_64]+=" and the manual's examples"
}

# first_example PAGE LANGUAGE
first_example() {
    awk -v "fence=\`\`\`$2" '$0 == fence { found = 1; next } found && /^```/ { exit } found' "$1"
}

# expect TEXT COMMAND... fails unless the command prints just TEXT.
expect() {
    local printed
    printed=$("${@:2}" | tr -d '\r')
    [[ $1 && $printed == "$1" ]] || fail "${*:2} printed \"$printed\", and the manual says \"$1\""
}

run_windows_wheel() {
    local folder=$scratch/windows-wheel promised
    python3 -m zipfile -e "$files"/*-"${wheel_tag[windows-x86_64]}".whl "$folder"
    first_example docs/python.md python >"$folder/example.py"
    # shellcheck disable=SC2016 # The backticks are Markdown's.
    promised=$(sed -n '/^It prints `/ { s/[^`]*`\([^`]*\)`.*/\1/p; q }' docs/python.md)
    # NumPy needs functions that Wine's own C runtime lacks.
    WINEDLLOVERRIDES=ucrtbase=n,b WINEPATH=Z:$windows_python/Library/bin \
        expect "$promised" wine "$windows_python/python.exe" "$folder/example.py"
    passed[wheel windows-x86_64]="the manual's first example, under Wine"
}

run_npm() {
    local folder=$scratch/npm
    npm install --silent --offline --no-audit --prefix "$folder" "$files/tilelore-$version.tgz"
    first_example docs/javascript.md ts >"$folder/example.mjs"
    expect "$(sed -n 's|^console\.log.*// ||p' "$folder/example.mjs")" node "$folder/example.mjs"
    passed[npm WebAssembly]="the manual's first example, in Node"
}

report() {
    local package platform libraries=() each
    for package in wheel Godot NuGet; do
        for platform in "${platforms[@]}"; do
            libraries+=("$package $platform")
        done
    done
    echo "Run:"
    for each in "${libraries[@]}" "npm WebAssembly"; do
        [[ -z ${passed[$each]-} ]] || printf '  %-22s%s\n' "$each" "${passed[$each]}"
    done
    echo "Only linked, with their exports and dependencies checked:"
    for each in "${libraries[@]}"; do
        [[ ${passed[$each]-} ]] || echo "  $each"
    done
    [[ -z ${TILELORE_WASM-} ]] || echo "The WebAssembly was not compiled, but taken from $TILELORE_WASM."
}
