namespace Tilelore;

/// <summary>
/// An object that owns native memory. <see cref="Dispose"/> frees that at once, and otherwise the garbage
/// collector does. Objects may be disposed in any order, and disposing a world disposes all that belongs to it.
/// </summary>
public abstract class Handle : IDisposable
{
    private protected Handle(Resource resource)
    {
        (Resource, Context) = (resource, resource.Context);
        // Each object of a world refers to the context, and so keeps the world from being collected.
        if (Context.IsRoot(resource)) resource.Pinned = this;
    }

    /// <summary>Frees the native memory of an object that was never disposed.</summary>
    ~Handle()
    {
        Resource?.Context.CloseCollected(Resource);
    }

    internal Resource Resource { get; }

    internal CallContext Context { get; }

    /// <summary>
    /// Frees the native memory. Inside a callback, that waits until the library has returned. A set or a surface
    /// that belongs to another object, such as a fog's visible cells, is left as it is.
    /// </summary>
    public void Dispose()
    {
        GC.SuppressFinalize(this);
        Context.Close(Resource);
    }

    private protected Resource Borrow(IntPtr pointer) => new(Context, pointer, null) { Lender = this };
}
