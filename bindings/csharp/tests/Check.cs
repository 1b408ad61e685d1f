namespace Tilelore.Tests;

internal sealed class CheckException(string message) : Exception(message);

internal static class Check
{
    public static void That(bool condition, string message = "the condition is false")
    {
        if (!condition) throw new CheckException(message);
    }

    public static void Equal<T>(T expected, T actual) => That(Equals(expected, actual), $"expected {expected}, got {actual}");

    public static void Same<T>(IEnumerable<T> expected, IEnumerable<T> actual)
    {
        Equal(string.Join(" ", expected), string.Join(" ", actual));
    }

    public static T Throws<T>(Action action, string words = "")
        where T : Exception
    {
        try
        {
            action();
        }
        catch (T exception) when (exception.GetType() == typeof(T))
        {
            That(exception.Message.Contains(words), $"\"{exception.Message}\" lacks \"{words}\"");
            return exception;
        }
        throw new CheckException($"no {typeof(T).Name} was thrown");
    }

    public static void Fails(Status status, Action action, string words = "")
    {
        Equal(status, Throws<TileloreException>(action, words).Status);
    }

    public static void Collect()
    {
        for (int i = 0; i < 3; i++)
        {
            GC.Collect();
            GC.WaitForPendingFinalizers();
        }
    }

    /// <summary>Returns a world with a wall down its middle, which leaves a gap in the last row.</summary>
    public static World DividedWorld(int side = 16)
    {
        var world = new World(side, side);
        for (int y = 0; y < side - 1; y++) world.SetBlocks((side / 2, y), Blocks.Both);
        return world;
    }
}
