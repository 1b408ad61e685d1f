using System.Runtime.InteropServices;

namespace Tilelore;

/// <summary>
/// Keeps alive the movers, sets, delegates and nested options that the library points at after a call has
/// returned, as a crowd does. Equal things get the same pointer, by which the library recognises equal rules.
/// An item is let go once no member of the owner, such as a unit, has it from its latest order.
/// </summary>
internal sealed unsafe class Keeper(CallContext context)
{
    private readonly List<Item> items = [];
    private readonly List<Item> order = [];
    private readonly Stack<Item> spareItems = new();
    private readonly Dictionary<ulong, List<Item>> itemsOfMembers = [];
    private readonly List<(IntPtr Block, int Size)> copies = [];

    public bool HasCallbacks => items.Exists(static item => item.Delegate != null);

    /// <summary>Starts to collect what one call is given.</summary>
    public Keeper BeginOrder()
    {
        order.Clear();
        return this;
    }

    /// <summary>Takes over one reference to a mover.</summary>
    public void KeepMover(IntPtr mover)
    {
        Item item = Find(mover, null, null);
        if (item.Mover == mover) Native.tlr_mover_destroy(mover);
        item.Mover = mover;
    }

    public void Keep(Resource resource)
    {
        resource = resource.Lender?.Resource ?? resource;
        if (resource.Keeper == this) return;
        Item item = Find(IntPtr.Zero, resource, null);
        if (item.Resource == null) resource.Holders++;
        item.Resource = resource;
    }

    public void* ContextOf(object target)
    {
        Callback callback = Find(IntPtr.Zero, null, target).Callback ??= new Callback(context);
        callback.Target = target;
        return callback.Pointer;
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

    /// <summary>Gives the order to members. After a failure, each may have the order or still have its old one.</summary>
    public void Assign(ulong* members, int count, bool succeeded)
    {
        for (int i = 0; i < count; i++)
        {
            if (!itemsOfMembers.TryGetValue(members[i], out List<Item>? held))
            {
                if (order.Count == 0) continue;
                itemsOfMembers.Add(members[i], held = []);
            }
            if (succeeded) Unassign(held);
            foreach (Item item in order)
            {
                if (held.Contains(item)) continue;
                held.Add(item);
                item.Users++;
            }
        }
        DropUnused();
    }

    public void Assign(ulong member, bool succeeded) => Assign(&member, 1, succeeded);

    public void Forget(ulong member)
    {
        if (!itemsOfMembers.TryGetValue(member, out List<Item>? held)) return;
        itemsOfMembers.Remove(member);
        Unassign(held);
        DropUnused();
    }

    /// <summary>Keeps the order for good, since a load does not say which members have which of its rules.</summary>
    public void KeepOrder() => order.ForEach(static item => item.Users++);

    /// <summary>Lets everything go, and keeps the room for a later call.</summary>
    public void Clear()
    {
        foreach (Item item in items) item.Users = 0;
        DropUnused();
        foreach (var (block, _) in copies) Marshal.FreeHGlobal(block);
        copies.Clear();
    }

    public void Free()
    {
        Clear();
        itemsOfMembers.Clear();
        while (spareItems.Count > 0) spareItems.Pop().Callback?.Free();
    }

    private static void Unassign(List<Item> held)
    {
        foreach (Item item in held) item.Users--;
        held.Clear();
    }

    private static bool AreEqual(byte* left, byte* right, int size)
    {
        while (size > 0 && left[size - 1] == right[size - 1]) size--;
        return size == 0;
    }

    /// <summary>Adds to the order the item that holds one of these things, or else an empty item.</summary>
    private Item Find(IntPtr mover, Resource? resource, object? target)
    {
        Item? found = null;
        for (int i = items.Count - 1; i >= 0 && found == null; i--)
        {
            Item item = items[i];
            if (item.Mover == mover && item.Resource == resource && Equals(item.Delegate, target)) found = item;
        }
        if (found == null) items.Add(found = spareItems.Count > 0 ? spareItems.Pop() : new());
        if (!order.Contains(found)) order.Add(found);
        return found;
    }

    private void DropUnused()
    {
        int kept = 0;
        for (int i = 0; i < items.Count; i++)
        {
            if (items[i].Users > 0) items[kept++] = items[i];
            else Drop(items[i]);
        }
        items.RemoveRange(kept, items.Count - kept);
        order.Clear();
    }

    private void Drop(Item item)
    {
        if (item.Mover != IntPtr.Zero) Native.tlr_mover_destroy(item.Mover);
        if (item.Resource != null) context.Release(item.Resource);
        if (item.Callback != null) item.Callback.Target = null;
        item.Mover = IntPtr.Zero;
        item.Resource = null;
        spareItems.Push(item);
    }

    /// <summary>A mover, a native object or a delegate.</summary>
    private sealed class Item
    {
        public IntPtr Mover { get; set; }

        public Resource? Resource { get; set; }

        public Callback? Callback { get; set; }

        public object? Delegate => Callback?.Target;

        public int Users { get; set; }
    }
}
