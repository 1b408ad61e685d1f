namespace Tilelore;

// Saving and loading crowds and scenes, whose bytes name their rules by position in a list.
internal sealed unsafe partial class CallContext
{
    public delegate Status Saver(byte* bytes, nuint capacity, nuint* size);

    public delegate Status Creator(IntPtr* created);

    public tlr_path_options** WriteRules(PathOptions[] rules, out nuint count)
    {
        var list = (tlr_path_options**)AllocateFor<PathOptions, IntPtr>(Interop.Required(rules), out int length);
        for (int i = 0; i < length; i++) list[i] = Interop.WritePathOptions(Interop.Required(rules[i]), this);
        count = (nuint)length;
        return list;
    }

    /// <summary>Measures and then saves. <paramref name="message"/> is where a failure leaves its cause.</summary>
    public byte[] Save(Saver save, byte* message)
    {
        nuint size = 0;
        Status status = save(null, 0, &size);
        if (Failed(status)) throw Error(status, message);
        var bytes = new byte[checked((int)size)];
        fixed (byte* first = bytes) status = save(first, size, &size);
        return Failed(status) ? throw Error(status, message) : bytes;
    }

    /// <summary>Creates an object that keeps the rules which <paramref name="create"/> writes.</summary>
    public Resource CreateKeeping(Creator create, Action<IntPtr> destroy)
    {
        var kept = new Keeper(this);
        IntPtr created = IntPtr.Zero;
        try
        {
            keeper = kept;
            Status status = create(&created);
            if (Failed(status)) throw Error(status, Native.tlr_world_error(World));
        }
        catch
        {
            destroy(created);
            kept.Free();
            throw;
        }
        Resource resource = Adopt(created, destroy);
        kept.KeepOrder();
        resource.Keeper = kept;
        return resource;
    }
}
