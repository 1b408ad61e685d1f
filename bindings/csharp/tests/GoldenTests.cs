using System.Globalization;
using System.Reflection;
using System.Runtime.Serialization.Json;
using System.Text;
using System.Xml;

namespace Tilelore.Tests;

/// <summary>Replays api/golden.json, which api/README.md describes.</summary>
internal static class GoldenTests
{
    public static void TheBindingGivesTheGoldenAnswers()
    {
        var document = new XmlDocument();
        document.Load(JsonReaderWriterFactory.CreateJsonReader(File.ReadAllBytes("api/golden.json"), XmlDictionaryReaderQuotas.Max));
        int answers = 0;
        foreach (Json each in new Json(document.DocumentElement!).Items)
        {
            MemoryFile[] files = [.. each["files"].Items.Select(file => new MemoryFile(file.Key, Encoding.UTF8.GetBytes(file.Text)))];
            using World world = World.Load(each["load"].Text, new LoadOptions { Files = files });
            var replay = new Replay(world);
            foreach (Json step in each["steps"].Items)
            {
                string? answer = replay.Take(step), expected = step.Find("answer")?.ToString();
                Check.That(answer == expected, $"{each["load"].Text}: {step} gave {answer}");
                answers += answer == null ? 0 : 1;
            }
        }
        Check.That(answers >= 100);
    }
}

internal sealed class Json(XmlElement element)
{
    public string Key => element.HasAttribute("item") ? element.GetAttribute("item") : element.LocalName;

    public string Text => element.InnerText;

    public double Number => double.Parse(Text, CultureInfo.InvariantCulture);

    public int Whole => (int)Number;

    public bool IsNull => element.GetAttribute("type") == "null";

    public IEnumerable<Json> Items => element.ChildNodes.OfType<XmlElement>().Select(child => new Json(child));

    public Json this[string key] => Find(key) ?? throw new CheckException($"{this} has no {key}");

    public static string List<T>(IEnumerable<T> items) => $"[{string.Join(",", items)}]";

    public static string Object(params string[] members) => List(members.OrderBy(each => each, StringComparer.Ordinal));

    public static string Pascal(string words)
    {
        return string.Concat(words.Split('_', '-').Select(word => char.ToUpperInvariant(word[0]) + word.Remove(0, 1)));
    }

    public Json? Find(string key) => Items.FirstOrDefault(item => item.Key == key);

    public object As(Type enumeration) => Enum.Parse(enumeration, Pascal(Text));

    public override string ToString()
    {
        return element.GetAttribute("type") switch
        {
            "array" => List(Items),
            "object" => Object([.. Items.Select(item => $"{item.Key}:{item}")]),
            "null" => "null",
            _ => Text,
        };
    }
}

internal sealed class Replay(World world)
{
    private Fog Fog { get; } = new(world);

    private Crowd Crowd { get; } = new(world);

    public string? Take(Json step)
    {
        string kind = step["do"].Text;
        if (step.Find("answer") != null) return Ask(kind, step);
        Edit(kind, step);
        return null;
    }

    private static string Cost(double steps)
    {
        return double.IsInfinity(steps) ? "null" : ((long)Math.Round(steps * Constants.CostOne)).ToString(CultureInfo.InvariantCulture);
    }

    private static string Word(object value) => value.ToString()!.ToLowerInvariant();

    private void Edit(string kind, Json step)
    {
        Cell[] cells = step.Find("cells") is { } list ? CellsIn(list) : [];
        switch (kind)
        {
            case "set_blocks": Array.ForEach(cells, cell => world.SetBlocks(cell, (Blocks)step["value"].Whole)); break;
            case "set_cost": Array.ForEach(cells, cell => world.SetCost(cell, step["value"].Number)); break;
            case "set_terrain": Array.ForEach(cells, cell => world.SetTerrain(cell, step["value"].Whole)); break;
            case "set_elevation": Array.ForEach(cells, cell => world.SetElevation(cell, step["value"].Whole)); break;
            case "set_edge_blocks": world.SetEdgeBlocks(At(step["cell"]), step["slot"].Whole, (Blocks)step["value"].Whole); break;
            case "set_link": world.SetLink(At(step["from"]), At(step["to"]), step["length"].Number); break;
            case "set_viewer": Fog.SetViewer(step["id"].Whole, new Viewer(At(step["cell"]), step["radius"].Whole)); break;
            case "add_unit": Crowd.Send([Crowd.Add(At(step["cell"]))], At(step["goal"])); break;
            case "generate_world":
                world.GenerateWorld(new() { Seed = (ulong)step["seed"].Whole, LandPercent = step["land_percent"].Number });
                break;
            case "generate_dungeon":
                world.GenerateDungeon(new() { Seed = (ulong)step["seed"].Whole, Style = (DungeonStyle)step["style"].As(typeof(DungeonStyle)) });
                break;
            default: throw new CheckException($"unknown step {kind}");
        }
    }

    private string Ask(string kind, Json step)
    {
        var (rules, sight) = (new PathOptions(), new SightOptions());
        var view = new FovOptions { Sight = sight };
        object[] options = kind == "field_of_view" ? [view, sight] : kind == "line_of_sight" ? [sight] : [rules];
        foreach (Json rule in step.Find("rules")?.Items ?? []) Apply(rule, options);
        Cell from = At(step.Find("from")), to = At(step.Find("to"));
        switch (kind)
        {
            case "layer":
                var values = new int[world.CellCount];
                world.GetLayer((Layer)step["name"].As(typeof(Layer)), values);
                return Json.List(values);
            case "path":
                CellPath path = world.FindPath(from, to, rules);
                return Json.Object($"status:{Word(path.Status)}", $"cost:{Cost(path.Cost)}", $"cells:{Numbers(path.Cells)}");
            case "range":
                MoveRange range = world.FindRange(from, step["points"].Number, rules: rules);
                CellList cells = range.GetCells();
                return Json.Object($"cells:{Numbers(cells)}", $"costs:{Json.List(cells.Select(range.CostTo).Select(Cost))}");
            case "turns":
                TurnPath turns = world.FindTurns(from, to, step["points"].Number, rules: rules);
                return Json.Object($"status:{Word(turns.Status)}", $"points_left:{Cost(turns.PointsLeft)}",
                    $"cells:{Numbers(turns.Cells)}", $"turn_of:{Json.List(turns.TurnOf)}");
            case "field":
                Field field = world.FindField(CellsIn(step["sources"]), rules: rules);
                return Json.Object($"values:{Json.List(field.GetValues().Select(Cost))}", $"flow:{Numbers(field.Flow(rules))}");
            case "line_of_sight": return Word(world.LineOfSight(from, to, sight));
            case "field_of_view": return Numbers(world.FieldOfView(from, step["radius"].Whole, view).Cells);
            case "update_fog":
                Fog.Update();
                return Json.Object($"visible:{Numbers(Fog.Visible)}", $"explored:{Numbers(Fog.Explored)}");
            case "tick":
                for (int i = 0; i < step["count"].Whole; i++) Crowd.Tick();
                var units = new List<Cell>();
                for (int unit = Crowd.Next(0); unit != Constants.NoUnit; unit = Crowd.Next(unit + 1)) units.Add(Crowd.Unit(unit).Cell);
                return Json.Object($"cells:{Numbers(units)}", $"hash:{Crowd.Hash:x16}");
            default: throw new CheckException($"unknown question {kind}");
        }
    }

    private void Apply(Json rule, object[] options)
    {
        string name = Json.Pascal(rule.Key);
        object target = options.First(each => each.GetType().GetProperty(name) != null);
        PropertyInfo property = target.GetType().GetProperty(name)!;
        Type type = property.PropertyType;
        object value = type.IsEnum ? rule.As(type)
            : type == typeof(Heights) ? new Heights()
            : type == typeof(CellSet) ? new CellSet(world) { CellsIn(rule) }
            : type == typeof(double[]) ? rule.Items.Select(cost => cost.IsNull ? Constants.Impassable : cost.Number).ToArray()
            : Convert.ChangeType(rule.Text, type, CultureInfo.InvariantCulture);
        property.SetValue(target, value);
    }

    private Cell At(Json? number) => number == null ? Cell.None : world.CellOf(number.Whole);

    private Cell[] CellsIn(Json list) => [.. list.Items.Select(At)];

    private string Numbers(IEnumerable<Cell> cells) => Json.List(cells.Select(cell => cell == Cell.None ? "null" : $"{world.NumberOf(cell)}"));
}
