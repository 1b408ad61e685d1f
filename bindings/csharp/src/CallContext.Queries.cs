namespace Tilelore;

// The queries, batches and movers that a world creates when they are first needed.
internal sealed unsafe partial class CallContext
{
    private IntPtr[] queries = []; // One for each depth of callbacks.
    private IntPtr fovQuery;
    private IntPtr moverCache;
    private IntPtr serialBatch;
    private IntPtr parallelBatch;
    private Fov? lastFov;

    /// <summary>The cells of the last field of view that have line of sight.</summary>
    public IntPtr CellsInSight { get; private set; }

    public long IndexBytes => moverCache == IntPtr.Zero ? 0 : (long)Native.tlr_mover_cache_index_bytes(moverCache);

    public IntPtr Query()
    {
        while (queries.Length <= callbackDepth) queries = [.. queries, CreateQuery().Pointer];
        return queries[callbackDepth];
    }

    public Resource CreateQuery()
    {
        IntPtr query;
        Status status = Native.tlr_query_create(World, &query);
        if (status < 0) throw Error(status, null);
        return Adopt(query, static each => Native.tlr_query_destroy(each));
    }

    /// <summary>
    /// Fields of view have their own query. The last one reads its cells in sight from there, and copies them
    /// only when another <see cref="Fov"/> is about to be filled.
    /// </summary>
    public IntPtr FovQuery(Fov next)
    {
        if (lastFov != next) DetachFov();
        lastFov = null;
        return fovQuery != IntPtr.Zero ? fovQuery : fovQuery = CreateQuery().Pointer;
    }

    public void AttachFov(Fov fov, IntPtr cellsInSight) => (lastFov, CellsInSight) = (fov, cellsInSight);

    public bool IsAttached(Fov fov) => lastFov == fov;

    public IntPtr Batch(bool isParallel)
    {
        ref IntPtr batch = ref isParallel ? ref parallelBatch : ref serialBatch;
        if (batch != IntPtr.Zero) return batch;
        tlr_jobs jobs = Workers.Describe(isParallel);
        IntPtr created;
        Status status = Native.tlr_batch_create(World, &jobs, &created, null);
        if (status < 0) throw Error(status, null);
        return batch = Adopt(created, static each => Native.tlr_batch_destroy(each)).Pointer;
    }

    public void CreateMoverCache(tlr_mover_cache_def* limits)
    {
        if (moverCache != IntPtr.Zero) throw new InvalidOperationException("The world already has its movers.");
        IntPtr created;
        Status status = Native.tlr_mover_cache_create(World, limits, &created);
        if (status < 0) throw Error(status, Native.tlr_world_error(World));
        moverCache = Adopt(created, static each => Native.tlr_mover_cache_destroy(each)).Pointer;
    }

    public IntPtr FindMover(tlr_mover_def* rules)
    {
        IntPtr mover;
        if (keeper != null)
        {
            keeper.KeepMover(mover = HoldMover(rules));
            return mover;
        }
        if (moverCache == IntPtr.Zero) CreateMoverCache(null);
        Status status = Native.tlr_mover_cache_get(moverCache, rules, &mover);
        return status >= 0 ? mover : throw Error(status, Native.tlr_world_error(World));
    }

    public IntPtr HoldMover(tlr_mover_def* rules)
    {
        if (moverCache == IntPtr.Zero) CreateMoverCache(null);
        IntPtr mover;
        Status status = Native.tlr_mover_cache_hold(moverCache, rules, &mover);
        return status >= 0 ? mover : throw Error(status, Native.tlr_world_error(World));
    }

    private void DetachFov()
    {
        lastFov?.CopyCellsInSight(this);
        lastFov = null;
    }
}
