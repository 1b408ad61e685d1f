using System.Diagnostics;
using System.Runtime.InteropServices;

namespace Tilelore.Bench;

/// <summary>
/// The time that the C# binding adds to a call: each call as a game makes it, less the same C function called
/// through bare P/Invoke on an equal world. It is compiled with the binding's tests.
/// </summary>
internal static unsafe class Calls
{
    private const int Side = 256;
    private const int Repeats = 2000;
    private const double Target = 100;

    public static string Runtime => Type.GetType("Mono.Runtime") == null ? ".NET" : "Mono";

    public static int Run()
    {
        using var world = new World(Side, Side);
        var random = new Random(1);
        for (int i = 0; i < Side * Side / 12; i++) world.SetBlocks(world.CellOf(random.Next(Side * Side)), Blocks.Both);
        Cell from = world.FindNearestOpen((100, 100)), to = world.FindNearestOpen((109, 104));
        uint start = (uint)world.NumberOf(from), goal = (uint)world.NumberOf(to);
        byte[] saved = world.Save();
        Bare.Require(Bare.tlr_world_load(saved, (nuint)saved.Length, null, out IntPtr bare));
        Bare.Require(Bare.tlr_query_create(bare, out IntPtr query));
        Bare.Require(Bare.tlr_mover_create(bare, null, out IntPtr mover));
        // The options end after their size and their mover, so the library takes the rest from its defaults.
        IntPtr[] options = [new IntPtr(2 * IntPtr.Size), mover];
        var (path, fov, rules) = (new CellPath(), new Fov(), new PathOptions());
        int turn = 0;

        Report("GetCost", () => world.GetCost(from), () => Bare.tlr_world_cost(bare, start));
        Report("SetElevation", () => world.SetElevation(from, ++turn & 1), () => Bare.Require(Bare.tlr_world_set_elevation(bare, start, ++turn & 1)));
        Report("LineOfSight", () => world.LineOfSight(from, to), () => Bare.Require(Bare.tlr_line_of_sight(query, start, goal, null, null)));
        Report("FieldOfView, radius 8", () => world.FieldOfView(from, 8, into: fov), () => Bare.Require(Bare.tlr_field_of_view(query, start, 8, null, out _)));
        Report("FindPath, 10 cells", () => world.FindPath(from, to, rules, path), () => Bare.Require(Bare.tlr_find_path(query, start, goal, options, out _)));
        return 0;
    }

    // The two take turns, and each one's best round counts, which is after the JIT has optimised it.
    private static void Report(string work, Action binding, Action bare)
    {
        double best = double.MaxValue, bestBare = double.MaxValue;
        for (var clock = Stopwatch.StartNew(); clock.ElapsedMilliseconds < 800;)
        {
            best = Math.Min(best, Nanoseconds(binding));
            bestBare = Math.Min(bestBare, Nanoseconds(bare));
        }
        string verdict = best - bestBare <= Target ? "met" : "**missed**";
        Console.WriteLine($"| {work}, on {Runtime}: added to {bestBare:F0} ns | {best - bestBare:F0} ns | at most {Target} | {verdict} |");
    }

    private static double Nanoseconds(Action action)
    {
        long start = Stopwatch.GetTimestamp();
        for (int i = 0; i < Repeats; i++) action();
        return (Stopwatch.GetTimestamp() - start) * 1e9 / Stopwatch.Frequency / Repeats;
    }

    private static class Bare
    {
        private const string Library = "tilelore_native";

        public static void Require(int status)
        {
            if (status < 0) throw new InvalidOperationException($"The status is {status}.");
        }

        [DllImport(Library)]
        public static extern int tlr_world_load(byte[] bytes, nuint size, void* options, out IntPtr world);

        [DllImport(Library)]
        public static extern int tlr_query_create(IntPtr world, out IntPtr query);

        [DllImport(Library)]
        public static extern int tlr_mover_create(IntPtr world, void* def, out IntPtr mover);

        [DllImport(Library)]
        public static extern double tlr_world_cost(IntPtr world, uint cell);

        [DllImport(Library)]
        public static extern int tlr_world_set_elevation(IntPtr world, uint cell, int elevation);

        [DllImport(Library)]
        public static extern int tlr_line_of_sight(IntPtr query, uint from, uint to, void* options, void* why);

        [DllImport(Library)]
        public static extern int tlr_field_of_view(IntPtr query, uint from, int radius, void* options, out IntPtr seen);

        [DllImport(Library)]
        public static extern int tlr_find_path(IntPtr query, uint from, uint to, IntPtr[] rules, out IntPtr path);
    }
}
