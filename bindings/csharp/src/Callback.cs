using System.Runtime.InteropServices;

namespace Tilelore;

/// <summary>
/// What the context pointer of a native callback leads to. The pointer is weak, so that a delegate which
/// captures its own world does not keep that alive.
/// </summary>
internal sealed unsafe class Callback
{
    public Callback(CallContext context)
    {
        Context = context;
        Pointer = (void*)GCHandle.ToIntPtr(GCHandle.Alloc(this, GCHandleType.WeakTrackResurrection));
    }

    public CallContext Context { get; }

    public void* Pointer { get; }

    public object? Target { get; set; }

    public static Callback? From(void* pointer)
    {
        return pointer == null ? null : (Callback?)GCHandle.FromIntPtr((IntPtr)pointer).Target;
    }

    public void Free() => GCHandle.FromIntPtr((IntPtr)Pointer).Free();
}

/// <summary>Marks a static method that native code calls. IL2CPP and Mono's AOT know it by its name.</summary>
[AttributeUsage(AttributeTargets.Method)]
internal sealed class MonoPInvokeCallbackAttribute(Type type) : Attribute
{
    public Type Type { get; } = type;
}
