using System.Runtime.InteropServices;

namespace Tilelore;

/// <summary>
/// Keeps alive the movers, sets, delegates and nested options that the library points at after a call has
/// returned, as a crowd does. Equal things get the same pointer, by which the library recognises equal rules.
/// </summary>
internal sealed unsafe class Keeper(CallContext context)
{
    private readonly List<IntPtr> movers = [];
    private readonly List<Resource> resources = [];
    private readonly List<(IntPtr Block, int Size)> copies = [];
    private readonly List<Callback> callbacks = [];
    private int callbackCount;

    public bool HasCallbacks => callbackCount > 0;

    /// <summary>Takes over one reference to a mover.</summary>
    public void KeepMover(IntPtr mover)
    {
        foreach (IntPtr kept in movers)
        {
            if (kept != mover) continue;
            Native.tlr_mover_destroy(mover);
            return;
        }
        movers.Add(mover);
    }

    public void Keep(Resource resource)
    {
        resource = resource.Lender?.Resource ?? resource;
        if (resource.Keeper == this || resources.Contains(resource)) return;
        resources.Add(resource);
        resource.Holders++;
    }

    public void* KeepCopy(void* value, int size)
    {
        foreach (var (block, length) in copies)
        {
            if (length == size && AreEqual((byte*)block, (byte*)value, size)) return (void*)block;
        }
        IntPtr copy = Marshal.AllocHGlobal(size);
        Buffer.MemoryCopy(value, (void*)copy, size, size);
        copies.Add((copy, size));
        return (void*)copy;
    }

    public void* ContextOf(object target)
    {
        for (int i = 0; i < callbackCount; i++)
        {
            if (target.Equals(callbacks[i].Target)) return callbacks[i].Pointer;
        }
        if (callbackCount == callbacks.Count) callbacks.Add(new Callback(context));
        callbacks[callbackCount].Target = target;
        return callbacks[callbackCount++].Pointer;
    }

    /// <summary>Lets everything go, and keeps the room for a later call.</summary>
    public void Clear()
    {
        foreach (IntPtr mover in movers) Native.tlr_mover_destroy(mover);
        foreach (Resource resource in resources) context.Release(resource);
        foreach (var (block, _) in copies) Marshal.FreeHGlobal(block);
        while (callbackCount > 0) callbacks[--callbackCount].Target = null;
        movers.Clear();
        resources.Clear();
        copies.Clear();
    }

    public void Free()
    {
        Clear();
        foreach (Callback callback in callbacks) callback.Free();
        callbacks.Clear();
    }

    private static bool AreEqual(byte* left, byte* right, int size)
    {
        while (size > 0 && left[size - 1] == right[size - 1]) size--;
        return size == 0;
    }
}
