namespace Tilelore.Tests;

/// <summary>Counts the bytes that warm calls allocate.</summary>
internal static class GarbageTests
{
    // .NET Standard 2.0 does not declare this method, though Mono has it.
    private static readonly Func<long> AllocatedBytes = (Func<long>)Delegate.CreateDelegate(
        typeof(Func<long>), typeof(GC).GetMethod("GetAllocatedBytesForCurrentThread")!);

    public static void TheCounterSeesGarbage()
    {
        using World world = Check.DividedWorld();
        Check.That(GarbageOf(() => world.FindPath((0, 0), (15, 0))) >= 100 * 100);
    }

    public static void MovementMakesNone()
    {
        using World world = Check.DividedWorld(32);
        var (path, waypoints, turns, cells, values) = (new CellPath(), new Waypoints(), new TurnPath(), new CellList(), new ResultList<double>());
        var (range, field, route, search) = (new MoveRange(world), new Field(world), new Route(world), new PathSearch(world));
        var rules = new PathOptions { TerrainCosts = [1, 2], Occupied = new CellSet(world) { new Cell(3, 3) }, Size = 1 };
        var priced = new PathOptions { StepCost = (from, to, usual) => world.GetTerrain(to) + usual };
        Func<Cell, double> score = cell => cell.X;
        Cell[] goals = [(30, 1), (20, 20)];
        PathRequest[] requests = [.. Enumerable.Range(0, 70).Select(i => new PathRequest((0, i % 32), (31, 0), i % 2 == 0 ? rules : null))];
        var paths = new ResultList<CellPath>();
        MakeNone(
            () => world.FindPath((0, 0), (31, 0), into: path),
            () => world.FindPath((0, 0), (31, 0), rules, path),
            () => world.FindPath((0, 0), (5, 0), priced, path),
            () => { foreach (var (x, y) in path.Cells) world.GetBlocks((x, y)); },
            () => world.FindBest((0, 0), score, 31, into: path),
            () => world.FindPathToAny((0, 0), goals, into: path),
            () => world.FindPaths(requests, paths),
            () => world.FindWaypoints((0, 0), (31, 0), into: waypoints),
            () => world.FindTurns((0, 0), (31, 0), 5, into: turns),
            () => world.FindRange((4, 4), 5, into: range).GetCells(cells),
            () => range.PathTo((6, 6), cells),
            () => world.FindField(goals, into: field).GetValues(values),
            () => field.Step((0, 0), out _),
            () => world.FindRoute((0, 0), (31, 0), into: route).Refine((0, 0), into: path),
            () => search.Start((0, 0), (31, 0), 5, rules, path));
    }

    public static void SightAndEditsMakeNone()
    {
        using World world = Check.DividedWorld(32);
        var (fov, other, why, line, changes, cells) = (new Fov(), new Fov(), new Sight(), new Line(), new FogChanges(), new CellList());
        var (fog, set, walls) = (new Fog(world), new CellSet(world), new bool[32, 32]);
        var cone = new FovOptions { Facing = 90, Sight = new() { Heights = new() } };
        int turn = 0;
        MakeNone(
            () => world.FieldOfView((4, 4), 8, into: fov).InSight((5, 5)),
            () => set.Add(world.FieldOfView((4, 4), 8, cone, ++turn % 2 == 0 ? fov : other).Cells),
            () => world.LineOfSight((0, 0), (31, 0)),
            () => world.LineOfSight((0, 0), (31, 0), cone.Sight, why),
            () => world.FindLine((0, 0), (31, 5), into: line),
            () => world.Surface.Neighbours((3, 3), cells),
            () => world.Surface.PixelToCell(new(40, 40)),
            () => world.SetBlocks((1, 1), (Blocks)(++turn % 4)),
            () => world.FindLayer("name"),
            () => world.GetLayer(Layer.BlocksMove, walls),
            () => fog.SetViewer(0, new Viewer((++turn % 8, 3), 6)),
            () => fog.Update(changes),
            () => fog.Visible.Contains((2, 2)));
    }

    public static void CrowdsAndScenesMakeNone()
    {
        using World world = Check.DividedWorld(32);
        var (crowd, scene, shown) = (new Crowd(world), new Scene(world), new ObjectList());
        int[] units = [crowd.Add((0, 0)), crowd.Add((1, 0))];
        int calls = 0;
        var kind = new ObjectKind { Update = call => calls++, Draw = call => call.Scene.Describe(call.Id) };
        ObjectId walker = scene.Add(new ObjectDef { Kind = kind, Cell = (2, 2) });
        var (walk, camera) = (new WalkOptions { Rules = new() }, new SceneCamera());
        MakeNone(
            () => crowd.Send(units, (30, 0)),
            crowd.Tick,
            () => crowd.Unit(0),
            () => scene.WalkTo(walker, new(20.5, 2.5), options: walk),
            () => scene.Update(0.01),
            () => scene.Order(camera, shown),
            () => scene.Draw(camera));
        Check.That(calls > 100);
    }

    private static void MakeNone(params Action[] actions)
    {
        Check.Same(actions.Select(_ => 0L), actions.Select(GarbageOf));
    }

    private static long GarbageOf(Action action)
    {
        for (int i = 0; i < 5; i++) action();
        long before = AllocatedBytes();
        for (int i = 0; i < 100; i++) action();
        return AllocatedBytes() - before;
    }
}
