using System.Collections.Concurrent;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Tilelore;

// Native objects: checking them before use, and destroying them only when no call is running.
internal sealed unsafe partial class CallContext
{
    private const int SmallObjectBytes = 8192;

    private readonly ConcurrentStack<Resource> collected = new();
    private readonly HashSet<Resource> resources = [];
    private readonly Stack<Resource> unused = new();
    private Resource? root;
    private Keeper? temporaryKeeper;
    private bool isClosed;
    private bool needsTidying;

    public IntPtr World { get; private set; }

    public IntPtr Surface { get; private set; }

    public Grid Grid { get; private set; } = Grid.Empty;

    /// <summary>Whether the collector has closed the world. No delegate of the user's runs from then on.</summary>
    public bool IsFinalized { get; private set; }

    public static Resource AdoptWorld(IntPtr world)
    {
        var context = new CallContext { World = world };
        return context.AdoptRoot(world, Native.tlr_world_surface(world), static each => Native.tlr_world_destroy(each));
    }

    public static Resource AdoptSurface(IntPtr surface)
    {
        return new CallContext().AdoptRoot(surface, surface, static each => Native.tlr_surface_destroy(each));
    }

    public bool IsRoot(Resource resource) => resource == root;

    public Resource Adopt(IntPtr pointer, Action<IntPtr> destroy, int bytesPerCell = 0)
    {
        long bytes = SmallObjectBytes + (Grid.CellCount / 8) + ((long)bytesPerCell * Grid.CellCount);
        var resource = new Resource(this, pointer, destroy, bytes);
        resources.Add(resource);
        MemoryPressure.Add(bytes);
        return resource;
    }

    /// <summary>Returns the pointer of an object that the call reads.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public IntPtr Use(Handle? handle)
    {
        return handle != null && handle.Resource == root ? handle.Resource.Pointer : UseChild(handle);
    }

    /// <summary>Returns the pointer of an object that the call may change.</summary>
    public IntPtr Change(Handle? handle)
    {
        IntPtr pointer = Use(handle);
        if (handle!.Resource.Lender is { } lender) throw ReadOnly(lender);
        handle.Resource.ChangedBy = frame.Serial;
        return pointer;
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public IntPtr UseOptional(Handle? handle) => handle == null ? IntPtr.Zero : UseChild(handle);

    /// <summary>Makes what the rest of this call is given outlast the call, for <paramref name="owner"/>.</summary>
    public Keeper KeepFor(Resource owner) => keeper = (owner.Keeper ??= new Keeper(this)).BeginOrder();

    /// <summary>Holds the movers of a call that may have more sets of rules than the cache keeps.</summary>
    public Keeper KeepUntilExit() => keeper = TemporaryKeeper();

    public T* Keep<T>(T* options)
        where T : unmanaged
    {
        bool outlivesCall = options != null && keeper != null && keeper != temporaryKeeper;
        return outlivesCall ? (T*)keeper!.KeepCopy(options, sizeof(T)) : options;
    }

    public void* ContextOf(object target) => (keeper ?? TemporaryKeeper()).ContextOf(target);

    public void Release(Resource resource)
    {
        resource.Holders--;
        QueueIfUnused(resource);
    }

    public void Close(Resource resource)
    {
        Monitor.Enter(this);
        CloseAndExit(resource);
    }

    /// <summary>
    /// Closes an object for its finalizer, which must not wait for the lock, since a callback may be waiting for
    /// finalizers. If a call is running, the object is closed when that call or the next one ends.
    /// </summary>
    public void CloseCollected(Resource resource)
    {
        if (Monitor.TryEnter(this))
        {
            IsFinalized |= resource.Pinned != null;
            CloseAndExit(resource);
            return;
        }
        collected.Push(resource);
        Volatile.Write(ref needsTidying, true);
    }

    private static InvalidOperationException ReadOnly(Handle lender)
    {
        return new InvalidOperationException($"This object belongs to a {lender.GetType().Name}, and is read-only.");
    }

    private Resource AdoptRoot(IntPtr pointer, IntPtr surface, Action<IntPtr> destroy)
    {
        tlr_surface_info* info = Native.tlr_surface_describe(Surface = surface);
        Grid = info->flat != 0 ? new(info->width, info->height, info->levels) : new((int)info->cell_count, 1, 1);
        arena = (byte*)Marshal.AllocHGlobal(ArenaBytes);
        arenaSize = ArenaBytes;
        // A world that has been searched takes about this much.
        root = new Resource(this, pointer, destroy, ArenaBytes + (16L * Grid.CellCount));
        MemoryPressure.Add(root.Bytes);
        return root;
    }

    private IntPtr UseChild(Handle? handle)
    {
        Resource resource = Interop.Required(handle).Resource, owner = resource.Lender?.Resource ?? resource;
        if (resource.Context != this || owner.IsClosed) throw Unusable(handle!);
        if (callbackDepth > 0 && resource.ChangedBy == frame.Serial) throw Unusable(handle!);
        keeper?.Keep(resource);
        return resource.Pointer;
    }

    private Exception Unusable(Handle handle)
    {
        string name = handle.GetType().Name;
        if (handle.Context != this) return new ArgumentException($"This {name} belongs to another world.");
        if ((handle.Resource.Lender ?? handle).Resource.IsClosed) return new ObjectDisposedException(name);
        return new InvalidOperationException($"A callback cannot read the {name} that its own call is changing.");
    }

    private Keeper TemporaryKeeper()
    {
        needsTidying = true;
        return temporaryKeeper ??= new Keeper(this);
    }

    private void CloseAndExit(Resource resource)
    {
        using Scope scope = Push();
        MarkClosed(resource);
    }

    private void MarkClosed(Resource resource)
    {
        if (resource.Destroy == null || resource.IsClosed) return;
        resource.IsClosed = true;
        isClosed |= resource == root;
        QueueIfUnused(resource);
        needsTidying = true;
    }

    private void QueueIfUnused(Resource resource)
    {
        if (!resource.IsClosed || resource.Holders > 0) return;
        unused.Push(resource);
        needsTidying = true;
    }

    // Destroying a scene runs callbacks, which may make more calls and dispose more objects.
    private void Tidy()
    {
        while (needsTidying)
        {
            needsTidying = false;
            while (collected.TryPop(out Resource? resource)) MarkClosed(resource);
            temporaryKeeper?.Clear();
            while (unused.Count > 0) Destroy(unused.Pop());
        }
        if (isClosed && root != null) DestroyEverything();
    }

    private void Destroy(Resource resource)
    {
        if (!resources.Remove(resource)) return;
        resource.Destroy!(resource.Pointer);
        resource.Keeper?.Free();
        MemoryPressure.Remove(resource.Bytes);
    }

    private void DestroyEverything()
    {
        DetachFov();
        foreach (Resource resource in resources.OrderBy(each => each.Keeper == null).ToArray()) Destroy(resource);
        temporaryKeeper?.Free();
        root!.Destroy!(root.Pointer);
        MemoryPressure.Remove(root.Bytes);
        root = null;
        Marshal.FreeHGlobal((IntPtr)arena);
        arenaSize = 0;
    }
}
