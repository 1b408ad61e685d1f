using System.IO.Compression;
using System.Text;

namespace Tilelore.Tests;

internal static class MapTests
{
    private const string Tmj = """
        {"__type": "x", "type": "map", "orientation": "orthogonal", "width": 2, "height": 1, "tilewidth": 8, "tileheight": 8,
         "odd key": [null, {}, [], -1.5e1], "tilesets": [], "properties": [{"name": "é\n", "type": "string", "value": " a "}],
         "layers": [{"type": "tilelayer", "name": "collision", "width": 2, "height": 1, "data": [0, 1]}]}
        """;

    public static void ATiledMapOpensFromTheDiskWithItsObjects()
    {
        using World world = World.Load("examples/maps/village.tmx");
        TiledMap map = world.Details!.Tiled!.Value;
        TiledObject exit = map.FindObject("exit")!.Value;
        Check.Equal(new Cell(15, 7), exit.Cell);
        Check.Same([exit.Cell], map.Footprint(exit));
        Check.Equal(exit.Cell, world.Surface.PixelToCell(exit.Pixel, map.Screen));
        Check.That(map.FindObject("nothing") == null && map.Layers.Any(layer => layer.Name == exit.Layer!.Value.Name));
        Check.That(world.FindPath(map.FindObject("player")!.Value.Cell, exit.Cell).Found);
    }

    public static void AMapConvertsTheEditorsPixelsWhenItsCellsAreNoWholePixels()
    {
        using World world = World.Load("examples/maps/village.tmx", new() { Tiled = new() { Subdivide = 5 } });
        TiledMap map = world.Details!.Tiled!.Value;
        Check.That(map.ScreenScale > 1);
        Check.Equal(new Cell(12, 17), map.PixelToCell(new(40, 56)));
        Check.Equal(new Point2(40, 56), map.CellToPixel((12, 17)));
        Check.Equal(new Point2(16, 32), map.PointToPixel(new(5, 10)));
        Check.Equal(Cell.None, map.PixelToCell(new(-1, 0)));
        Check.Fails(Status.OffMap, () => map.CellToPixel((-1, 0)), "(-1, 0)");
    }

    public static void EverySampleOpensFromTheDiskAndFromADelegateAlike()
    {
        string[] paths = [.. Directory.GetFiles("examples/maps").Where(path => Library.FormatOf(path) != null)];
        Check.That(paths.Length >= 5);
        foreach (string path in paths)
        {
            var options = new LoadOptions { ReadFile = name => File.Exists(name) ? File.ReadAllBytes(name) : null };
            using World disk = World.Load(path), content = World.Load(path, options);
            Check.That(disk.CellCount > 10 && disk.Save().SequenceEqual(content.Save()), path);
        }
    }

    public static void JsonKeepsItsTextAndRefusesDamage()
    {
        using World world = Load("a.tmj", Tmj);
        Check.Equal(Blocks.Both, world.GetBlocks((1, 0)));
        Check.Equal(" a ", world.Details!.Tiled!.Value.Properties.FindProperty("é\n")!.Value.Text);
        foreach (string damaged in new[] { Tmj.Remove(Tmj.Length - 1), Tmj.Remove(Tmj.Length - 3), Tmj + ",1", Tmj.Replace("null", "nil"), Tmj.Replace(" a ", "\\u0000") })
        {
            Check.Fails(Status.Format, () => Load("a.tmj", damaged), "a.tmj");
        }
    }

    public static void XmlErrorsNameTheLineAndNoEntityIsExpanded()
    {
        Check.Fails(Status.Format, () => Load("a.tmx", "<map>\n<a>\n</map>"), "a.tmx: line 3");
        Check.Fails(Status.Format, () => Load("a.tmx", "<!DOCTYPE map [<!ENTITY w '2'>]>" + Tmx("zlib", []).Replace("'2'", "'&w;'")));
    }

    public static void CompressedLayersAreChecked()
    {
        byte[] gids = [0, 0, 0, 0, 1, 0, 0, 0];
        var packed = new MemoryStream();
        using (var stream = new GZipStream(packed, CompressionMode.Compress)) stream.Write(gids, 0, gids.Length);
        byte[] gzip = packed.ToArray(), zlib = [0x78, 1, 1, 8, 0, 0xF7, 0xFF, .. gids, 0, 12, 0, 2];
        foreach (var (name, data) in new[] { ("gzip", gzip), ("zlib", zlib) })
        {
            Check.Equal(Blocks.Both, Load("a.tmx", Tmx(name, data)).GetBlocks((1, 0)));
            Check.Fails(Status.Format, () => Load("a.tmx", Tmx(name, [.. data.Take(data.Length - 3)])));
            data[data.Length - (name == "gzip" ? 6 : 1)] ^= 1;
            Check.Fails(Status.Format, () => Load("a.tmx", Tmx(name, data)));
        }
        Check.Fails(Status.Unsupported, () => Load("a.tmx", Tmx("zstd", gids)), "LoadOptions.Decode");
        Check.Equal(Blocks.Both, Load("a.tmx", Tmx("zstd", gids), new() { Decode = (encoding, bytes) => bytes }).GetBlocks((1, 0)));
    }

    public static void ATiledWorldFindsItsMapsByPattern()
    {
        string list = """{"type": "world", "patterns": [{"regexp": "m(\\d+)_(\\d+)\\.tmj", "multiplierX": 16, "multiplierY": 8}]}""";
        using World world = World.Load("a.world", new()
        {
            ReadFile = path => path == "a.world" ? Encoding.UTF8.GetBytes(list) : path[0] == 'm' ? Encoding.UTF8.GetBytes(Tmj) : null,
            ListFolder = folder => folder.Length == 0 ? ["m0_0.tmj", "m1_0.tmj", "other.txt"] : null,
        });
        Check.Equal(4, world.Width);
    }

    public static void WarningsChoicesAndFailuresReachTheUser()
    {
        FileDetails details = Load("a.txt", "aab\nbba\n").Details!;
        Check.That(details.NeedsChoice && details.Warnings.Count > 0);
        string solid = details.Choices.Single(choice => choice.Text == "b").Selector;
        Check.Equal(3, Load("a.txt", "aab\nbba\n", new() { Solid = solid }).CountInLayer(Layer.BlocksMove));
        Check.Fails(Status.File, () => World.Load("examples/maps/missing.tmx"), "missing.tmx");
        Check.Fails(Status.File, () => World.Load("examples/maps/keep.txt", new() { Files = [] }));
        Check.Throws<CheckException>(() => World.Load("a.txt", new() { ReadFile = path => throw new CheckException("mine") }), "mine");
    }

    private static string Tmx(string compression, byte[] data)
    {
        return "<map orientation='orthogonal' width='2' height='1' tilewidth='8' tileheight='8'><layer name='collision' width='2' height='1'>"
            + $"<data encoding='base64' compression='{compression}'>{Convert.ToBase64String(data)}</data></layer></map>";
    }

    private static World Load(string path, string text, LoadOptions? options = null)
    {
        options ??= new();
        options.Files = [new(path, Encoding.UTF8.GetBytes(text))];
        return World.Load(path, options);
    }
}
