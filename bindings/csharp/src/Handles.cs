using System.Collections;
using System.Text;

namespace Tilelore;

// What the generated classes of native objects need by hand.

public sealed unsafe partial class Mover
{
    /// <summary>
    /// Gives access to the islands and the index that a world keeps for a set of rules. Paths need no mover: any
    /// question with equal rules uses this one, and so gains from an index that is prepared or loaded here.
    /// </summary>
    public Mover(World world, MoverDef? rules = null) : this(Hold(Interop.Required(world).Context, rules)) { }

    private static Resource Hold(CallContext call, MoverDef? rules)
    {
        using var scope = call.Enter(Access.Edit);
        IntPtr mover = call.HoldMover(Interop.WriteMoverDef(rules, call));
        return call.Adopt(mover, static each => Native.tlr_mover_destroy(each));
    }
}

public sealed unsafe partial class CellSet : IReadOnlyCollection<Cell>
{
    /// <summary>Adds a cell to the set.</summary>
    public void Add(Cell cell)
    {
        using var scope = Context.Enter(Access.Edit);
        uint number = Context.WriteCell(cell);
        Status status = Native.tlr_cell_set_add(Context.Change(this), &number, 1);
        if (status < 0) throw Context.Error(status, null);
    }

    /// <summary>Removes a cell from the set.</summary>
    public void Remove(Cell cell)
    {
        using var scope = Context.Enter(Access.Edit);
        uint number = Context.WriteCell(cell);
        Status status = Native.tlr_cell_set_remove(Context.Change(this), &number, 1);
        if (status < 0) throw Context.Error(status, null);
    }

    /// <summary>Enumerates a copy of the cells. <see cref="GetCells"/> can list them without garbage.</summary>
    public IEnumerator<Cell> GetEnumerator() => GetCells().GetEnumerator();

    IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();
}

public sealed partial class Field
{
    internal RememberedUnit Unit { get; } = new();
}

public sealed unsafe partial class Route
{
    internal RememberedUnit Unit { get; } = new();

    /// <summary>Copies the route onto <paramref name="world"/>, which is its own world or a clone of that.</summary>
    public Route Clone(World world)
    {
        CallContext call = Interop.Required(world).Context;
        using var other = call.EnterOther(Context);
        using var scope = call.Enter(Access.Read);
        IntPtr route;
        Status status = Native.tlr_route_clone(Context.Use(this), call.World, &route);
        if (status < 0) throw call.Error(status, null);
        var clone = new Route(call.Adopt(route, static each => Native.tlr_route_destroy(each))) { Status = Status };
        clone.Unit.Replace(Unit);
        return clone;
    }
}

/// <summary>The functions of the library that need no world.</summary>
public static unsafe partial class Library
{
    /// <summary>Escapes control characters and direction overrides, so that a name is safe to print.</summary>
    public static string EscapeText(string text)
    {
        byte[] bytes = Encoding.UTF8.GetBytes(text + '\0');
        nuint length = (nuint)bytes.Length - 1;
        fixed (byte* plain = bytes)
        {
            var escaped = new byte[Native.tlr_escape_text(plain, length, null, 0) + 1];
            fixed (byte* first = escaped) Native.tlr_escape_text(plain, length, first, (nuint)escaped.Length);
            return Encoding.UTF8.GetString(escaped, 0, escaped.Length - 1);
        }
    }
}
