namespace Tilelore.Tests;

/// <summary>What the binding adds to the C library, and each way in which it converts values.</summary>
internal static class FeatureTests
{
    public static void CellsWrapAndHaveLevels()
    {
        using var world = new World(new SurfaceDef { Shape = Shape.Cylinder, Width = 5, Height = 4, Levels = 3 });
        world.SetElevation((-1, 3, 2), 7);
        Check.Equal(7, world.GetElevation((4, 3, 2)));
        Check.Equal(59, world.NumberOf((9, 3, 2)));
        Check.Equal(new Cell(4, 3, 2), world.CellOf(59));
        Check.Equal(-1, world.NumberOf((0, 4)));
        Check.Equal(Blocks.Both, world.GetBlocks((0, -1)));
        Check.Equal(Cell.None, world.Surface.Step((0, 0), 0).Cell);
    }

    public static void LayersAreIndexedByColumnAndThenRow()
    {
        using var world = new World(3, 2);
        world.SetLayer(Layer.Cost, new float[,] { { 1, 4 }, { 2, 5 }, { 3, 6 } });
        var (rows, columns) = (new double[6], new byte[3, 2]);
        world.GetLayer(Layer.Cost, rows);
        world.GetLayer(Layer.Cost, columns);
        Check.Same([1.0, 2, 3, 4, 5, 6], rows);
        Check.Same([1, 4, 2, 5, 3, 6], columns.Cast<byte>().Select(each => (int)each));
        world.SetLayer(Layer.BlocksMove, [false, true, false, false, false, false]);
        Check.Equal(Blocks.Move, world.GetBlocks((1, 0)));
    }

    public static void ALayerIsNotWrappedIntoASmallType()
    {
        using var world = new World(2, 1);
        world.SetElevation((0, 0), 300);
        Check.Fails(Status.Limit, () => world.GetLayer(Layer.Elevation, new byte[2]));
    }

    public static void AFieldOrARouteKeepsItsKindOfUnit()
    {
        using var world = new World(6, 6);
        var rules = new PathOptions { Diagonals = Diagonals.None, TerrainCosts = [2] };
        using Field field = world.FindField([(0, 0)], rules: rules);
        using Route route = world.FindRoute((0, 0), (3, 3), rules);
        rules.TerrainCosts[0] = 1;
        using var occupied = new CellSet(world) { (4, 5) };
        Cell StepFromCorner(PathOptions? more = null)
        {
            field.Step((5, 5), out Cell next, more);
            return next;
        }
        Cell diagonal = (4, 4);
        Check.That(StepFromCorner() != diagonal && field.Flow()[35] != diagonal);
        Check.Equal(new Cell(5, 4), StepFromCorner(new PathOptions { Occupied = occupied }));
        Check.Equal(diagonal, StepFromCorner(new PathOptions { Diagonals = Diagonals.Strict }));
        field.Settle();
        Check.Equal(20.0, field.GetValue((5, 5)));
        world.FindField([(0, 0)], into: field);
        Check.Equal(diagonal, StepFromCorner());
        field.Scale(3);
        field.Settle(rules);
        Check.That(StepFromCorner() is { X: 4, Y: 5 } or { X: 5, Y: 4 });
        using Route clone = route.Clone(world);
        Check.Same([12.0, 12.0], [route.Refine((0, 0)).Cost, clone.Refine((0, 0)).Cost]);
    }

    public static void ResultsOutlastLaterQuestionsAndTheirWorld()
    {
        World world = Check.DividedWorld();
        CellPath path = world.FindPath((0, 0), (2, 0));
        world.SetBlocks((7, 1), Blocks.Both);
        Fov first = world.FieldOfView((2, 3), 12), second = world.FieldOfView((12, 3), 12);
        bool[] visible = [.. first.Cells.Select(cell => world.LineOfSight((2, 3), cell))];
        world.FindPath((5, 5), (9, 9));
        world.Dispose();
        Check.Same<Cell>([(0, 0), (1, 0), (2, 0)], path.Cells);
        Check.That(visible.Contains(false) && second.InSight((13, 3)) && !second.Contains((2, 3)));
        Check.Same(visible, first.Cells.Select(first.InSight));
    }

    public static void TheWorldBuildsAnIndexByItself()
    {
        using var world = new World(96, 96);
        world.SetLayer(Layer.Cost, Enumerable.Range(0, 96 * 96).Select(i => 1 + (i * 7919 % 5)).ToArray());
        CellPath before = world.FindPath((0, 0), (95, 90));
        for (int i = 0; i < 2000 && world.IndexBytes == 0; i++) world.FindPath((0, i % 96), (95, 90));
        Check.Same(before.Cells, world.FindPath((0, 0), (95, 90)).Cells);
        Check.Equal(Kernel.Index, world.LastKernel(out _));
    }

    public static void APreparedMoverServesEqualRules()
    {
        using World world = Check.DividedWorld(64);
        world.SetLayer(Layer.Cost, Enumerable.Range(0, 64 * 64).Select(i => 1 + (i * 7919 % 5)).ToArray());
        using World copy = world.Clone();
        int reports = 0;
        var mover = new Mover(world, new() { Diagonals = Diagonals.None });
        mover.PrepareIndex(new() { Progress = (done, total) => ++reports > 0 });
        var loaded = new Mover(copy, new() { Diagonals = Diagonals.None });
        loaded.LoadIndex(mover.SaveIndex());
        var rules = new PathOptions { Diagonals = Diagonals.None };
        Check.Same(world.FindPath((0, 0), (63, 0), rules).Cells, copy.FindPath((0, 0), (63, 0), rules).Cells);
        Check.Equal(Kernel.Index, copy.LastKernel(out _));
        Check.That(reports > 0);
    }

    public static void ABatchAgreesWithSinglePathsUnderManyRules()
    {
        using World world = Check.DividedWorld(24);
        PathRequest[] requests = [.. Enumerable.Range(0, 150).Select(i =>
            new PathRequest((0, i % 24), (23, i % 7), new() { TerrainCosts = [1 + (i % 40)] }))];
        foreach (bool hasCallback in new[] { false, true })
        {
            int thread = Environment.CurrentManagedThreadId;
            if (hasCallback) requests[3].Rules!.StepCost = (from, to, usual) => Environment.CurrentManagedThreadId == thread ? usual : -1;
            Check.Same(
                requests.Select(each => world.FindPath(each.From, each.To, each.Rules).Cost),
                world.FindPaths(requests).Select(path => path.Found ? path.Cost : 0));
        }
        requests[100].To = (99, 0);
        Check.Fails(Status.OffMap, () => world.FindPaths(requests), "request 100: ");
    }

    public static void ASearchResumesBetweenOtherQuestions()
    {
        using World world = Check.DividedWorld(32);
        var rules = new PathOptions { StepCost = (from, to, usual) => usual, Occupied = new CellSet(world) };
        var search = new PathSearch(world);
        CellPath path = search.Start((0, 0), (31, 0), 20, rules);
        rules.Occupied.Dispose();
        int slices = 1;
        for (; path.Status == Status.Paused; slices++)
        {
            world.FindPath((0, 0), (9, 9), new() { MaxClimb = slices });
            search.Resume(20, path);
        }
        Check.That(slices > 16 && path.Cost == world.FindPath((0, 0), (31, 0)).Cost);
        Check.Throws<InvalidOperationException>(() => search.Resume(1));
    }

    public static void DoorsGoalsAndScoresTakeStepsAsCosts()
    {
        using var world = new World(9, 1);
        world.SetDoor((4, 0), Constants.WholeCell, 2);
        var rules = new PathOptions { Opens = [new(2, 2.5)] };
        Check.Equal(double.PositiveInfinity, world.FindPath((0, 0), (8, 0)).Cost);
        CellPath path = world.FindPath((0, 0), (8, 0), rules);
        Check.Equal(10.5, path.Cost);
        Check.Equal(new Cell(4), world.FindOpenedDoors(path.Cells, rules).Items.Single().Cell);
        Check.Equal(2.0, world.FindPath((0, 0), (3, 0), new() { Within = 1, InSight = true, Sight = new() }).Cost);
        Check.Equal(3, world.FindBest((0, 0), cell => cell.X == 2 ? -9 : double.NegativeInfinity, 0).Count);
        Field field = world.FindField([(0, 0), (3, 0)], new() { HeadStarts = [0, 2.5], Flags = FieldFlags.Owners });
        Check.Same([0, 0, 0, 1, -1], field.GetOwners()!.OfCell.Take(5));
    }

    public static void NestedResultsAreCopied()
    {
        using var world = new World(8, 3);
        world.SetFeatures((3, 1), [new(FeatureKind.Woods, 2, false, 1, 0)]);
        var why = new Sight();
        Check.That(world.LineOfSight((0, 1), (6, 1), new() { Heights = new() }, why));
        Check.Equal(FeatureKind.Woods, why.Cover!.Intervening.Single().Feature.Kind);
        Check.Equal(7, why.Cover.Extents.Count);
        Check.That(world.LineOfSight((0, 1), (6, 1), why: why) && why.Cover == null);
        CrowdPlan plan = world.PlanCrowd([new((0, 0), (7, 0)), new((7, 0), (0, 0))]);
        Check.Same<Cell>([(7, 0), (0, 0)], plan.Paths.Select(path => path.Cells[path.Count - 1]));
    }

    public static void LongListsAndBytesComeBackWhole()
    {
        using var world = new World(200, 200);
        var set = new CellSet(world);
        set.Fill();
        Check.Equal(new Cell(199, 199), set.GetCells()[39999]);
        world.Attach("bläh", [1, 2, 3]);
        using World loaded = World.Load(world.Save());
        Check.Same<byte>([1, 2, 3], loaded.Attachment(loaded.AttachmentName(0)!));
        Check.That(loaded.AttachmentName(1) == null && loaded.Attachment("none").Length == 0);
        Check.Equal("a\\u001B", Library.EscapeText("a\u001b"));
    }

    public static void ViewsMeshesAndCustomSurfacesRoundTrip()
    {
        using World globe = World.Load("sphere:radius=4,pattern=hex");
        using var mesh = new SurfaceMesh(globe.Surface);
        using var surface = new Surface(new MeshDef { Vertices = [.. mesh.Vertices], FirstIndex = [.. mesh.FirstIndex], Indices = [.. mesh.Indices] });
        Check.Equal((globe.CellCount, 2L), (surface.Info.CellCount, surface.Topology.Euler));
        using var ring = new World(new Surface(new EdgeListDef { Ends = [0, 1, 1, 2, 2, 3, 3, 4, 4, 0] }));
        Check.Equal(2.0, ring.FindPath(new Cell(0), new Cell(3)).Cost);
        var view = new SurfaceView(new ViewProjector(globe.Surface), new Cell(5), new() { PixelsPerStep = 8 });
        ViewTile tile = view.Tiles[0];
        Check.That(tile.Cell == new Cell(5) && tile.Moves.Count == 8 && view.Masks[tile.Mask].Rows.Count > 4);
        var picture = new Picture(globe);
        picture.SetView(view);
        picture.Caption("héllo");
        view.Dispose();
        Check.That(picture.ToSvg(new() { Size = 200 }).Contains("llo</text>"));
        Check.Throws<ObjectDisposedException>(() => _ = tile.Cell);
    }

    public static void WorldsCopyPasteAndScroll()
    {
        using World world = new(4, 4), chunk = new(4, 4);
        chunk.SetOrigin(4, 0);
        chunk.SetCost((0, 1), 3);
        world.Scroll(2, 0, chunk);
        Check.Equal((3.0, new Cell(2)), (world.GetCost((2, 1)), world.Origin));
        world.CopyCells(chunk, [(0, 1)]);
        Check.Equal(3.0, world.GetCost((0, 1)));
        var set = new CellSet(world);
        set.Copy(new CellSet(chunk) { new Cell(1, 1) });
        Check.Equal(new Cell(1, 1), set.Single());
        Check.That(world.FindRoute((0, 0), (3, 3)).Clone(chunk).Refine((0, 0)).Found);
    }

    public static void ASavedCrowdPlaysOn()
    {
        using World world = Check.DividedWorld(), copy = world.Clone();
        var rules = new PathOptions { Diagonals = Diagonals.None, StepCost = (from, to, usual) => usual, Sight = new() };
        var crowd = new Crowd(world);
        crowd.Send([crowd.Add((0, 0), new() { Rules = rules }), crowd.Add((1, 1))], (15, 0));
        for (int i = 0; i < 20; i++) crowd.Tick();
        Check.Fails(Status.Argument, () => crowd.Save());
        Crowd loaded = Crowd.Load(copy, crowd.Save(rules), rules);
        for (int i = 0; i < 600; i++) Array.ForEach([crowd, loaded], each => each.Tick());
        Check.That(crowd.Hash == loaded.Hash && loaded.Count(UnitState.Arrived) == 2);
    }

    public static void SceneObjectsKeepTheirKindsAndData()
    {
        using World world = Check.DividedWorld();
        var log = new List<string>();
        var kind = new ObjectKind { Start = call => log.Add($"start {call.Data}"), Release = call => log.Add($"release {call.Data}"), Hit = call => true };
        var names = new SceneNames { Kinds = [kind], Rules = [new() { Diagonals = Diagonals.None }], NumberOf = data => (int)data, DataOf = number => number + 1 };
        var scene = new Scene(world);
        ObjectId id = scene.Add(new() { Kind = kind, Data = -5, Cell = (1, 1) });
        Check.Equal(id, scene.Pick(new(48, 48), new()));
        scene.WalkTo(id, new(12.5, 1.5), options: new() { Rules = names.Rules[0] });
        Check.Throws<ArgumentException>(() => scene.Save(new() { Rules = names.Rules }), "kind");
        Scene[] scenes = [scene, Scene.Load(world.Clone(), scene.Save(names), names), scene.Clone(world.Clone(), names)];
        foreach (Scene each in scenes)
        {
            for (int i = 0; i < 30; i++) each.Update(1);
            Check.That(each.KindOf(id) == kind && each.Describe(id).Cell == (12, 1));
            each.Dispose();
        }
        Check.Same(["start -5", "release -5", "release -4", "release -4"], log);
    }
}
