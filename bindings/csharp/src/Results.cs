namespace Tilelore;

// What the generated classes of results need by hand.

public sealed partial class CellPath
{
    /// <summary>Whether the path reaches its goal.</summary>
    public bool Found => Status == Status.Found;
}

public sealed unsafe partial class Sight
{
    // The cover has an extent for each of the ray's cells.
    partial void BeforeRead(tlr_sight* raw, CallContext call) => call.ImpliedLength = (long)raw->count;
}

public sealed unsafe partial class Fov
{
    private readonly ResultList<bool> inSight = new();
    private CallContext? context;

    /// <summary>Returns whether the viewer sees a cell, whose coordinates must lie within the map.</summary>
    public bool Contains(Cell cell) => IndexOf(cell) >= 0;

    /// <summary>Returns whether a cell has line of sight. A wall can be seen without that, as in a corner.</summary>
    public bool InSight(Cell cell)
    {
        int index = IndexOf(cell);
        if (index < 0 || context is not { } owner) return false;
        lock (owner)
        {
            if (owner.IsAttached(this)) CopyCellsInSight(owner);
            return index < inSight.Count && inSight[index];
        }
    }

    internal void CopyCellsInSight(CallContext owner)
    {
        if (owner != context || inSight.Count > 0) return;
        ulong* words = Native.tlr_cell_set_words(owner.CellsInSight);
        uint[] cells = Cells.Numbers;
        int count = Math.Min(Cells.Count, cells.Length);
        bool[] flags = inSight.Resize(count);
        for (int i = 0; i < count; i++)
        {
            uint cell = cells[i];
            flags[i] = cell < owner.Grid.CellCount && ((words[cell / 64] >> (int)(cell % 64)) & 1) != 0;
        }
    }

    partial void BeforeRead(tlr_fov* raw, CallContext call)
    {
        context = call;
        inSight.Resize(0);
        call.AttachFov(this, raw->in_sight);
    }

    private int IndexOf(Cell cell) => Array.BinarySearch(Cells.Numbers, 0, Cells.Count, Cells.Grid.ToNumber(cell));
}
