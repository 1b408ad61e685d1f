using System.Text;

namespace Tilelore;

/// <summary>Checks and conversions that need no world. The generator adds those of each struct.</summary>
internal static unsafe partial class Interop
{
    public const string LibraryName = "tilelore_native";

    public static T Required<T>(T? argument)
        where T : class
    {
        return argument ?? throw new ArgumentNullException(null, $"An argument of type {typeof(T).Name} is null.");
    }

    public static int CheckIndex(int index, int count)
    {
        return (uint)index < (uint)count ? index : throw new ArgumentOutOfRangeException(nameof(index));
    }

    public static void CheckLength(long length, long expected, string name)
    {
        if (length != expected) throw WrongLength(length, expected, name);
    }

    public static void CheckDefaults(Status status)
    {
        if (status < 0) throw new TileloreException(status, $"{LibraryName} is older than Tilelore.dll.");
    }

    public static bool HasNul(string text)
    {
        foreach (char character in text)
        {
            if (character == '\0') return true;
        }
        return false;
    }

    public static string ReadText(byte* text)
    {
        int length = 0;
        while (text != null && text[length] != 0) length++;
        return length == 0 ? "" : Encoding.UTF8.GetString(text, length);
    }

    public static long ToCost(double steps) => Native.tlr_cost_from_steps(CheckSteps(steps));

    /// <summary>The library would take NaN, and a vast negative number, for an infinite cost.</summary>
    public static double CheckSteps(double steps)
    {
        return steps >= -Constants.MaxCost ? steps : throw NoCost(steps);
    }

    public static void ReadCosts(ResultList<double> into, long* costs, long count)
    {
        int length = costs == null ? 0 : checked((int)count);
        fixed (double* steps = into.Resize(length)) Native.tlr_costs_to_steps(costs, (nuint)length, steps);
    }

    public static Cell FromRaw(tlr_coords raw) => new(raw.x, raw.y, raw.level);

    private static ArgumentException NoCost(double steps)
    {
        return new ArgumentException(FormattableString.Invariant($"A cost or a number of points cannot be {steps}."));
    }

    private static ArgumentException WrongLength(long length, long expected, string name)
    {
        return new ArgumentException($"{name} has {length} values, and needs {expected}.");
    }
}

/// <summary>The options that stand for null. They are never handed out, so they never change.</summary>
internal static class Defaults<T>
    where T : new()
{
    public static readonly T Value = new();
}
