namespace Tilelore;

public sealed unsafe partial class World
{
    /// <summary>Creates a world of open ground.</summary>
    public World(int width, int height, Pattern pattern = Pattern.Square, Shape shape = Shape.Rectangle)
        : this(new SurfaceDef { Width = width, Height = height, Pattern = pattern, Shape = shape })
    {
    }

    /// <summary>The number of columns. A world that is not flat has a column for each cell.</summary>
    public int Width => Context.Grid.Width;

    /// <summary>The number of rows, which is 1 on a world that is not flat.</summary>
    public int Height => Context.Grid.Height;

    /// <summary>The number of levels.</summary>
    public int Levels => Context.Grid.Levels;

    /// <summary>The memory that the indexes hold which the world has built by itself to speed up paths.</summary>
    public long IndexBytes
    {
        get
        {
            using var scope = Context.Enter(Access.Edit);
            return Context.IndexBytes;
        }
    }

    /// <summary>Returns a cell's position in a list that has a value for each cell, or -1 off the map.</summary>
    public int NumberOf(Cell cell)
    {
        using var scope = Context.Enter(Access.Read);
        return Math.Max((int)Context.WriteCell(cell), -1);
    }

    /// <summary>Returns the cell that has a number, or <see cref="Cell.None"/>.</summary>
    public Cell CellOf(int number) => Context.Grid.ToCell((uint)number);

    /// <summary>Limits the movers and indexes that the world keeps. Call this before any question of movement.</summary>
    public void LimitCache(MoverCacheDef limits)
    {
        using var scope = Context.Enter(Access.Edit);
        Context.CreateMoverCache(Interop.WriteMoverCacheDef(Interop.Required(limits), Context));
    }

    /// <summary>
    /// Moves the origin of a rectangle, so that what was on the cell x, y is then on x - dx, y - dy. The cells
    /// that come into view are taken from the chunks, and are otherwise open ground.
    /// </summary>
    public void Scroll(int dx, int dy, params World[] chunks)
    {
        CallContext[] all = [.. Interop.Required(chunks).Select(chunk => Interop.Required(chunk).Context), Context];
        CallContext.LockAll(all);
        try
        {
            using var scope = Context.Enter(Access.Edit);
            IntPtr* pointers = Context.Allocate<IntPtr>(chunks.Length);
            for (int i = 0; i < chunks.Length; i++)
            {
                using (all[i].Enter(Access.Read)) pointers[i] = all[i].World;
            }
            Status status = Native.tlr_world_scroll(Context.World, dx, dy, pointers, (nuint)chunks.Length);
            if (status < 0) throw Context.Error(status, Native.tlr_world_error(Context.World));
        }
        finally
        {
            Array.ForEach(all, Monitor.Exit);
        }
    }
}
