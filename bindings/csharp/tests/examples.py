"""Restores the package from a local folder into a new project, and runs the manual's C# there."""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
EXAMPLE = re.compile(r"```csharp\n(.*?)```(?:\s+It prints `(.*?)`)?", re.S)
USING = re.compile(r"^using [\w.]+;\n", re.M)
# The first example is the whole of Program.cs. With EXAMPLE set, another runs in its place.
OTHERS = """
static class Examples {
    [System.Runtime.CompilerServices.ModuleInitializer]
    internal static void Run() {
        if (Environment.GetEnvironmentVariable("EXAMPLE") is not { } name) return;
        typeof(Examples).GetMethod(name)!.Invoke(null, null);
        Environment.Exit(0);
    }
"""
PROJECT = """<Project Sdk="Microsoft.NET.Sdk">
  <PropertyGroup>
    <OutputType>Exe</OutputType>
    <TargetFramework>net8.0</TargetFramework>
    <ImplicitUsings>enable</ImplicitUsings>
    <Nullable>enable</Nullable>
    <TreatWarningsAsErrors>true</TreatWarningsAsErrors>
  </PropertyGroup>
  <ItemGroup><PackageReference Include="Tilelore" Version="*" /></ItemGroup>
</Project>
"""


def build(folder: Path, feed: Path, examples: list[str]) -> None:
    methods = "".join(
        f"public static void Example{number}() {{\n{USING.sub('', code)}}}\n"
        for number, code in enumerate(examples[1:], 1)
    )
    (folder / "Game.csproj").write_text(PROJECT)
    (folder / "Program.cs").write_text(examples[0])
    (folder / "Examples.cs").write_text(f"using Tilelore;\n{OTHERS}{methods}}}\n")
    command = ["dotnet", "build", "--verbosity", "quiet", "--source", str(feed), "--output", "out"]
    packages = {"NUGET_PACKAGES": str(folder / "packages"), "RunAnalyzers": "false"}
    subprocess.run(command, cwd=folder, env=os.environ | packages, check=True)


def main(feed: Path) -> None:
    pages = (ROOT / "docs/csharp.md").read_text() + (ROOT / "README.md").read_text()
    examples = EXAMPLE.findall(pages)
    assert examples[0][1], "the first example does not say what it prints"
    with tempfile.TemporaryDirectory() as name:
        build(Path(name), feed, [code for code, _ in examples])
        for number, (code, expected) in enumerate(examples):
            printed = subprocess.check_output(
                ["dotnet", f"{name}/out/Game.dll"],
                cwd=ROOT if number else name,
                env=os.environ | ({"EXAMPLE": f"Example{number}"} if number else {}),
                text=True,
            )
            assert not expected or printed.strip() == expected, f"{code}printed {printed}"
    print(f"{len(examples)} examples of the manual passed")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
