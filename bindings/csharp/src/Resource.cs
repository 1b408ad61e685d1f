namespace Tilelore;

/// <summary>One native object. Its world lists it, and does not keep its <see cref="Handle"/> alive.</summary>
internal sealed class Resource(CallContext context, IntPtr pointer, Action<IntPtr>? destroy, long bytes = 0)
{
    public CallContext Context { get; } = context;

    public IntPtr Pointer { get; } = pointer;

    public Action<IntPtr>? Destroy { get; } = destroy;

    /// <summary>An estimate of the object's native memory.</summary>
    public long Bytes { get; } = bytes;

    /// <summary>The object that owns this read-only one, or null.</summary>
    public Handle? Lender { get; set; }

    /// <summary>A handle that must last as long as its world, unless it is disposed.</summary>
    public Handle? Pinned { get; set; }

    /// <summary>What the native object points at.</summary>
    public Keeper? Keeper { get; set; }

    /// <summary>Whether the user has given the object up.</summary>
    public bool IsClosed { get; set; }

    /// <summary>How many keepers hold the object, which is destroyed once it is closed and none does.</summary>
    public int Holders { get; set; }

    /// <summary>The serial number of the last call that could change the object.</summary>
    public long ChangedBy { get; set; }
}
