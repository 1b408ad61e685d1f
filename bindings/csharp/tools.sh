# shellcheck shell=bash
# Sourced from the root of the checkout by the scripts that run dotnet.

export DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_NOLOGO=1 DOTNET_SKIP_FIRST_TIME_EXPERIENCE=1
export DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE=1 DOTNET_GENERATE_ASPNET_CERTIFICATE=false
export DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1 DOTNET_ADD_GLOBAL_TOOLS_TO_PATH=false
# Nothing stays running after a command.
export MSBUILDDISABLENODEREUSE=1 DOTNET_CLI_USE_MSBUILD_SERVER=0 UseSharedCompilation=false

# Puts a .NET 8 SDK on the PATH, from conda-forge if need be. Fails if there is none to be had.
find_dotnet() {
    [[ $(dotnet --version 2>/dev/null) != 8.* ]] || return 0
    local prefix=${XDG_CACHE_HOME:-$HOME/.cache}/tilelore/dotnet
    if [[ ! -x $prefix/lib/dotnet/dotnet ]]; then
        command -v micromamba >/dev/null || return 1
        micromamba create -q -y -p "$prefix" --override-channels -c conda-forge dotnet-sdk=8 >&2 || return 1
    fi
    export DOTNET_ROOT=$prefix/lib/dotnet PATH=$prefix/lib/dotnet:$PATH
}
