namespace Tilelore.Tests;

/// <summary>No misuse may crash the process, and each gets an exception that names its cause.</summary>
internal static class MisuseTests
{
    public static void BadArgumentsAreNamed()
    {
        using World world = Check.DividedWorld();
        Check.Fails(Status.OffMap, () => world.FindPath((0, 0), (16, 3)), "(16, 3)");
        Check.Fails(Status.OffMap, () => new Scene(world).Add(new() { Cell = (-4, 0) }));
        Check.Fails(Status.Argument, () => world.FindPath((0, 0), (1, 1), new() { Diagonals = (Diagonals)9 }), "diagonals");
        Check.Fails(Status.Argument, () => _ = new World(0, 4), "width");
        Check.Throws<ArgumentNullException>(() => world.FindField(null!));
        Check.Throws<ArgumentException>(() => world.AddLayer("a\0b"), "NUL");
        Check.Throws<ArgumentOutOfRangeException>(() => _ = world.FindPath((0, 0), (1, 0)).Cells[2]);
    }

    public static void ArraysOfTheWrongSizeOrTypeAreRefused()
    {
        using var world = new World(3, 2);
        Check.Throws<ArgumentException>(() => world.SetLayer(Layer.Cost, new int[2, 3]), "[3, 2]");
        Check.Throws<ArgumentException>(() => world.GetLayer(Layer.Cost, new int[5]), "needs 6");
        Check.Throws<ArgumentException>(() => world.GetLayer(Layer.Cost, new bool[6]), "bool");
        Check.Throws<ArgumentException>(() => world.SetLayer(Layer.Cost, new decimal[6]), "Decimal");
        Check.Throws<ArgumentException>(() => new Field(world).SetValues([1]), "needs 6");
        Check.Throws<ArgumentException>(() => world.FindField([(0, 0), (1, 0)], new() { HeadStarts = [1] }), "HeadStarts");
        Check.Throws<ArgumentException>(() => new Picture(world).Shade([(0, 0)], [], Ink.Red), "values");
        Check.Throws<ArgumentException>(() => _ = new Surface(new GraphDef { FirstSlot = [0, 9], Neighbours = [0] }), "Neighbours");
        Check.Throws<ArgumentException>(() => _ = new Surface(new GraphDef()), "FirstSlot");
        Check.Throws<ArgumentException>(() => _ = new Surface(new EdgeListDef { Ends = [0, 1], Positions = [default] }), "Positions");
    }

    public static void NaNIsNoCost()
    {
        using World world = Check.DividedWorld();
        Check.Throws<ArgumentException>(() => world.FindRange((0, 0), double.NaN), "NaN");
        Check.Throws<ArgumentException>(() => _ = new PathOptions { MaxCost = double.NegativeInfinity }, "-Infinity");
        Check.Throws<ArgumentException>(() => world.FindField([(0, 0)], new() { HeadStarts = [double.NaN] }), "NaN");
        Check.Throws<ArgumentException>(() => world.FindPath((0, 0), (3, 0), new() { StepCost = (from, to, usual) => double.NaN }), "NaN");
    }

    public static void ForeignClosedAndBorrowedObjectsAreRefused()
    {
        using World world = Check.DividedWorld(), other = Check.DividedWorld();
        Check.Throws<ArgumentException>(() => world.FindPath((0, 0), (1, 1), new() { Occupied = new(other) }), "another world");
        Check.Throws<ArgumentException>(() => world.FindRange((0, 0), 3, into: new(other)), "another world");
        var fog = new Fog(world);
        CellSet visible = fog.Visible;
        Check.Throws<InvalidOperationException>(visible.Fill, "read-only");
        visible.Dispose();
        Check.Equal(0, visible.Count);
        fog.Dispose();
        Check.Throws<ObjectDisposedException>(() => _ = visible.Count);
        var field = new Field(world);
        world.Dispose();
        Check.Throws<ObjectDisposedException>(() => field.GetValue((0, 0)));
        Check.Throws<ObjectDisposedException>(() => other.Paste(world));
    }

    public static void ACallbackMayReadButNotEdit()
    {
        using World world = Check.DividedWorld();
        var field = new Field(world);
        Check.That(world.FindBest((0, 0), cell => world.LineOfSight(cell, (15, 14)) ? 50 : 0, 50).Count > 5);
        Action[] refused = [() => world.SetCost((1, 1), 2), () => world.FindPath((0, 0), (1, 1)), () => field.GetValue((0, 0))];
        foreach (Action action in refused)
        {
            var rules = new PathOptions { StepCost = (from, to, usual) => { action(); return usual; } };
            Check.Throws<InvalidOperationException>(() => world.FindField([(0, 0)], rules: rules, into: field), "callback");
        }
    }

    public static void ACallbacksExceptionReachesTheCaller()
    {
        using World world = Check.DividedWorld();
        for (int lucky = 0; lucky < 400; lucky += 13)
        {
            int calls = 0;
            var rules = new PathOptions { StepCost = (from, to, usual) => calls++ < lucky ? usual : throw new CheckException("mine") };
            Check.Throws<CheckException>(() => world.FindPath((0, 0), (15, 0), rules), "mine");
            Check.Equal(lucky + 1, calls);
        }
        var scene = new Scene(world);
        scene.Add(new() { Kind = new() { Update = call => throw new CheckException("update"), Release = call => throw new CheckException("release") } });
        Check.Throws<CheckException>(() => scene.Update(1), "update");
        Check.Throws<CheckException>(scene.Dispose, "release");
        Check.That(world.FindPath((0, 0), (15, 0)).Found);
    }

    public static void DisposingInACallbackWaits()
    {
        World world = Check.DividedWorld();
        var rules = new PathOptions { Occupied = new(world) };
        rules.StepCost = (from, to, usual) => { rules.Occupied.Dispose(); world.Dispose(); return usual; };
        Check.That(world.FindPath((0, 0), (15, 0), rules).Found);
        Check.Throws<ObjectDisposedException>(() => world.GetCost((0, 0)));

        using World second = Check.DividedWorld();
        var scene = new Scene(second);
        int releases = 0;
        var kind = new ObjectKind { Update = call => { second.SetCost((1, 1), 2); scene.Dispose(); }, Release = call => releases++ };
        for (int i = 0; i < 3; i++) scene.Add(new() { Kind = kind });
        scene.Update(1);
        Check.Equal((3, 2.0), (releases, second.GetCost((1, 1))));
    }

    public static void ACrowdKeepsWhatItsRulesReferTo()
    {
        Crowd crowd = OnItsOwnThread(() =>
        {
            World world = Check.DividedWorld();
            var created = new Crowd(world);
            int extra = 1;
            var rules = new PathOptions { Occupied = new(world) { new Cell(1, 0) }, StepCost = (from, to, usual) => usual + extra };
            created.Send([created.Add((0, 0), new() { Rules = rules })], (15, 0));
            return created;
        });
        Check.Collect();
        for (int i = 0; i < 1000; i++)
        {
            crowd.Tick();
            Check.That(crowd.Unit(0).Cell != (1, 0));
        }
        Check.Equal(UnitState.Arrived, crowd.Unit(0).State);
    }

    public static void NewRulesForEachOrderDoNotPileUp()
    {
        using World world = Check.DividedWorld();
        var (crowd, scene) = (new Crowd(world), new Scene(world));
        ObjectId[] walkers = [scene.Add(new() { Cell = (2, 2) }), scene.Add(new() { Cell = (4, 4), Body = new() { Blocks = Blocks.Move } })];
        int unit = crowd.Add((0, 0));
        crowd.Send([unit], (15, 0));
        WeakReference[] delegates = OnItsOwnThread(() => Enumerable.Range(0, 300).Select(i =>
        {
            using var occupied = new CellSet(world) { (i % 5, 9) };
            var rules = new PathOptions { Occupied = occupied, MaxClimb = i, StepCost = (from, to, usual) => usual + (i % 2) };
            crowd.Change(unit, new() { Rules = rules });
            crowd.Remove(crowd.Add((7, 7), new() { Rules = rules }));
            if (i % 3 == 0) scene.Send(walkers, (13, 2), options: new() { Rules = rules });
            else scene.WalkTo(walkers[i % 2], new(13.5, 2.5), options: new() { Rules = rules });
            crowd.Tick();
            scene.Update(0.05);
            return new WeakReference(rules.StepCost);
        }).ToArray());
        Check.Collect();
        Check.That(delegates.Count(each => each.IsAlive) < 10 && delegates[299].IsAlive);
        Check.That(crowd.Unit(unit).Cell.X > 8 && walkers.All(walker => scene.Describe(walker).Cell.X > 8));
    }

    public static void ForgottenWorldsAreCollectedButTheirScenesAreNot()
    {
        WeakReference[] worlds = OnItsOwnThread(() => Enumerable.Range(0, 20).Select(_ =>
        {
            World world = Check.DividedWorld();
            new Scene(world).Add(new() { Data = world, Kind = new() { Release = call => throw new CheckException("finalized") } });
            new Crowd(world).Add((3, 3), new() { Rules = new() { StepCost = (from, to, usual) => world.GetCost(to) } });
            return new WeakReference(world, trackResurrection: true);
        }).ToArray());
        using var kept = new World(4, 4);
        OnItsOwnThread(() => new Scene(kept).Add(new() { Body = new() { Blocks = Blocks.Move } }));
        Check.Collect();
        // Mono scans stacks conservatively, and so may keep a few.
        Check.That(worlds.Count(each => each.IsAlive) < 5);
        Check.Equal(Blocks.Move, kept.GetBlocks((0, 0)));
    }

    public static void ForgottenFieldsStartACollectionAndDisposedObjectsDoNot()
    {
        using var world = new World(1024, 1024);
        Check.Collect();
        int collections = GC.CollectionCount(GC.MaxGeneration);
        for (int i = 0; i < 100; i++)
        {
            using World other = new(1024, 1024);
            using var field = new Field(other);
        }
        Check.Equal(collections, GC.CollectionCount(GC.MaxGeneration));
        WeakReference first = OnItsOwnThread(() => new WeakReference(new Field(world)));
        for (int i = 0; i < 100; i++) _ = new Field(world);
        Check.That(!first.IsAlive);
    }

    public static void ACallbackMayCopyFromAWorldThatAnotherThreadWants()
    {
        // They are not disposed, since that would wait for ever after a deadlock.
        World world = new(4, 4), memory = new(4, 4);
        var rival = new Thread(() => memory.Paste(world)) { IsBackground = true };
        var scene = new Scene(world);
        void Update(ObjectCall call)
        {
            rival.Start();
            SpinWait.SpinUntil(() => (rival.ThreadState & ThreadState.WaitSleepJoin) != 0, 1000);
            memory.CopyCells(world, [(0, 0)]);
        }
        scene.Add(new() { Kind = new() { Update = Update } });
        Check.That(Task.Run(() => scene.Update(1)).Wait(20000) && rival.Join(20000));
    }

    public static void ThreadsMayShareWorlds()
    {
        World[] worlds = [Check.DividedWorld(), Check.DividedWorld()];
        int answers = 0;
        Parallel.For(0, 4000, new ParallelOptions { MaxDegreeOfParallelism = 4 }, i =>
        {
            World world = worlds[i % 2];
            try
            {
                world.SetCost((i % 7, 14), 1 + (i % 3));
                world.CopyCells(worlds[1 - (i % 2)], [(0, 15)]);
                Check.Equal(5.0, world.FindPaths([new((0, 0), (5, 0)), new((0, 0), (15, 0))])[0].Cost);
                Check.That(world.FieldOfView((i % 6, 2), 3).InSight((i % 6, 5)));
                if (Interlocked.Increment(ref answers) == 1500) world.Dispose();
            }
            catch (ObjectDisposedException) when (answers >= 1500)
            {
                // The other threads find out at their next call.
            }
        });
        Check.That(answers is >= 1500 and < 1600);
    }

    // No reference to the work's objects is then left on this thread's stack.
    private static T OnItsOwnThread<T>(Func<T> work)
    {
        T result = default!;
        var thread = new Thread(() => result = work());
        thread.Start();
        thread.Join();
        return result;
    }
}
