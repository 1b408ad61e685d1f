namespace Tilelore;

/// <summary>
/// Runs the garbage collector when native memory piles up, which it cannot see. GC.AddMemoryPressure is not used,
/// because on .NET it also starts collections for a program that disposes everything.
/// </summary>
internal static class MemoryPressure
{
    private const long Slack = 128 << 20;

    private static readonly object Lock = new();
    private static long held;
    private static long least; // The least that has been held since the last collection.

    public static void Add(long bytes)
    {
        lock (Lock)
        {
            // The new object is not garbage yet, so one that is made and disposed again and again never counts.
            bool isDue = held > (2 * least) + Slack;
            held += bytes;
            if (!isDue) return;
            least = held;
        }
        GC.Collect();
    }

    public static void Remove(long bytes)
    {
        lock (Lock) least = Math.Min(least, held -= bytes);
    }
}
