namespace Tilelore;

/// <summary>
/// A search for a path that is spread over several frames. Other questions may be asked meanwhile, and after an
/// edit of the world the search starts again. Do not change the sets of its rules until it has ended.
/// </summary>
public sealed unsafe class PathSearch : Handle
{
    private bool isPaused;

    /// <summary>Creates a search on a world. It can be started many times.</summary>
    public PathSearch(World world) : base(Create(Interop.Required(world).Context)) { }

    /// <summary>
    /// Starts to search, and expands up to <paramref name="nodes"/> nodes, or all if that is 0. While the result's
    /// status is <see cref="Status.Paused"/>, call <see cref="Resume"/>.
    /// </summary>
    public CellPath Start(Cell from, Cell to, int nodes, PathOptions? rules = null, CellPath? into = null)
    {
        using var scope = Context.Enter(Access.Edit);
        IntPtr query = Context.Change(this);
        isPaused = false;
        Resource.Keeper?.Clear();
        Context.KeepFor(Resource);
        tlr_path_options* raw = Interop.WritePathOptions(rules ?? Defaults<PathOptions>.Value, Context);
        raw->pause_after = (ulong)nodes;
        tlr_path* path = null;
        Status status = Native.tlr_find_path(query, Context.WriteCell(from), Context.WriteCell(to), raw, &path);
        return Answer(status, path, into);
    }

    /// <summary>Goes on with a paused search for up to <paramref name="nodes"/> more nodes.</summary>
    public CellPath Resume(int nodes, CellPath? into = null)
    {
        using var scope = Context.Enter(Access.Edit);
        IntPtr query = Context.Change(this);
        if (!isPaused) throw new InvalidOperationException("No search is paused.");
        isPaused = false;
        tlr_path* path = null;
        Status status = Native.tlr_resume_path(query, (ulong)nodes, &path);
        return Answer(status, path, into);
    }

    private static Resource Create(CallContext call)
    {
        using var scope = call.Enter(Access.Read);
        return call.CreateQuery();
    }

    private CellPath Answer(Status status, tlr_path* path, CellPath? into)
    {
        if (Context.Failed(status)) throw Context.Error(status, Native.tlr_query_error(Resource.Pointer));
        isPaused = status == Status.Paused;
        into = (into ?? new()).Read(path, Context);
        into.Status = status;
        return into;
    }
}
