# shellcheck shell=bash disable=SC2154 # scripts/release sets the variables.
# Sourced by scripts/release. It compiles the libraries, and packs them into the folder $files.

# Links the three bindings' libraries for a platform, from one set of the core's objects.
compile() {
    local settings=("-DPython_EXECUTABLE=$python" -UTILELORE_PYTHON_INCLUDE)
    # The stable ABI is the same on every 64-bit Unix, so only Windows needs its own Python.
    [[ $1 != windows-* ]] || settings+=("-DTILELORE_PYTHON_INCLUDE=$windows_python/include"
        "-DTILELORE_PYTHON_IMPORTS=$windows_python/libs/python3.lib")
    cmake --preset core -B "$build/$1" --log-level=WARNING \
        --toolchain "$PWD/cmake/toolchains/zig.cmake" "-DZIG_TARGET=${zig_target[$1]}" \
        -DTILELORE_INSTALL=OFF -DTILELORE_TESTS=ON "-DTILELORE_GODOT_INCLUDE=$godot_include" \
        -DTILELORE_PYTHON=ON "${settings[@]}" >/dev/null
    cmake --build "$build/$1" --target tilelore-{csharp,godot,python} -- --quiet
}

# library PLATFORM NAME prints the path of a shared library that `compile` has linked.
library() {
    case $1 in
    linux-*) echo "$build/$1/lib/lib$2.so" ;;
    macos-*) echo "$build/$1/lib/lib$2.dylib" ;;
    windows-*) find "$build/$1/bin" -name "*$2.dll" ;;
    esac
}

pack_wheels() {
    local platform extension
    for platform in "${platforms[@]}"; do
        extension=_native.abi3.so
        [[ $platform != windows-* ]] || extension=_native.pyd
        "$python" -m pip wheel --quiet --no-deps --no-build-isolation --no-index --wheel-dir "$files" . \
            -C "cmake.define.TILELORE_PYTHON_PREBUILT=$build/$platform/bindings/python/$extension" \
            -C "wheel.tags=cp311-abi3-${wheel_tag[$platform]}"
    done
}

# Godot exports a game for macOS as a universal program, so the two libraries for macOS become one.
pack_godot() {
    local platform macos=() libraries=("macos=$scratch/universal.dylib")
    for platform in "${platforms[@]}"; do
        case $platform in
        macos-*) macos+=("$(library "$platform" tilelore-godot)") ;;
        *) libraries+=("${platform/-/.}=$(library "$platform" tilelore-godot)") ;;
        esac
    done
    llvm-lipo -create "${macos[@]}" -output "$scratch/universal.dylib"
    python3 bindings/godot/package.py "$files/tilelore-godot-$version.zip" "${libraries[@]}"
}

pack_nuget() {
    local platform
    for platform in "${platforms[@]}"; do
        install -D -t "$scratch/runtimes/${runtime[$platform]}/native" \
            "$(library "$platform" tilelore_native)"
    done
    bindings/csharp/pack "$scratch/runtimes" "$files"
}

pack_npm() {
    npm pack --loglevel=error --workspace bindings/js --pack-destination "$files" >/dev/null
    [[ -f $files/tilelore-$version.tgz ]] || fail "bindings/js/package.json must have the version $version"
}
