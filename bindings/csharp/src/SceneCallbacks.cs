using System.Runtime.InteropServices;

namespace Tilelore;

/// <summary>What the native data pointer of a scene's object leads to. Its release callback frees it.</summary>
internal sealed unsafe class SceneObject
{
    private readonly Callback callback;
    private HashSet<SceneObject> home;

    public SceneObject(CallContext context, HashSet<SceneObject> home, ObjectKind? kind, object? data)
    {
        callback = new Callback(context) { Target = this };
        (this.home, Kind, Data) = (home, kind, data);
        home.Add(this);
    }

    /// <summary>The object's scene, or null while that is being loaded.</summary>
    public Scene? Scene { get; set; }

    public ObjectKind? Kind { get; }

    public object? Data { get; }

    public void* Pointer => callback.Pointer;

    public static SceneObject? From(void* pointer) => (SceneObject?)Callback.From(pointer)?.Target;

    public void MoveTo(Scene scene, HashSet<SceneObject> itsObjects)
    {
        (Scene, home) = (scene, itsObjects);
        home.Add(this);
    }

    public void Free()
    {
        if (home.Remove(this)) callback.Free();
    }
}

/// <summary>The static methods that the library calls for a scene's objects.</summary>
internal static unsafe class SceneCallbacks
{
    /// <summary>There is a native kind for each mix of the four optional callbacks, and each has a release.</summary>
    public const int KindCount = 16;

    private static readonly Procedure[] Procedures = [Start, Update, Draw, Release];
    private static readonly Predicate HitInstance = Hit;
    private static readonly tlr_object_kind* Kinds = CreateKinds();

    [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
    private delegate void Procedure(tlr_object_call* call);

    [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
    private delegate byte Predicate(tlr_object_call* call);

    public static tlr_object_kind* KindAt(int index) => Kinds + index;

    public static tlr_object_kind* KindFor(ObjectKind? kind)
    {
        return KindAt(Bit(kind?.Start, 1) | Bit(kind?.Update, 2) | Bit(kind?.Draw, 4) | Bit(kind?.Hit, 8));
        static int Bit(Delegate? callback, int bit) => callback == null ? 0 : bit;
    }

    private static tlr_object_kind* CreateKinds()
    {
        var kinds = (tlr_object_kind*)Marshal.AllocHGlobal(KindCount * sizeof(tlr_object_kind));
        for (int i = 0; i < KindCount; i++)
        {
            Interop.CheckDefaults(Native.tlr_object_kind_init(kinds + i, (nuint)sizeof(tlr_object_kind)));
            if ((i & 1) != 0) kinds[i].start = Marshal.GetFunctionPointerForDelegate(Procedures[0]);
            if ((i & 2) != 0) kinds[i].update = Marshal.GetFunctionPointerForDelegate(Procedures[1]);
            if ((i & 4) != 0) kinds[i].draw = Marshal.GetFunctionPointerForDelegate(Procedures[2]);
            if ((i & 8) != 0) kinds[i].hit = Marshal.GetFunctionPointerForDelegate(HitInstance);
            kinds[i].release = Marshal.GetFunctionPointerForDelegate(Procedures[3]);
        }
        return kinds;
    }

    [MonoPInvokeCallback(typeof(Procedure))]
    private static void Start(tlr_object_call* call) => RunIfOpen(call, static kind => kind.Start);

    [MonoPInvokeCallback(typeof(Procedure))]
    private static void Update(tlr_object_call* call) => RunIfOpen(call, static kind => kind.Update);

    [MonoPInvokeCallback(typeof(Procedure))]
    private static void Draw(tlr_object_call* call) => RunIfOpen(call, static kind => kind.Draw);

    [MonoPInvokeCallback(typeof(Predicate))]
    private static byte Hit(tlr_object_call* call) => RunIfOpen(call, static kind => kind.Hit) ? (byte)1 : (byte)0;

    [MonoPInvokeCallback(typeof(Procedure))]
    private static void Release(tlr_object_call* call)
    {
        if (SceneObject.From(call->data) is not { } target) return;
        if (target.Scene is { Context.IsFinalized: false } scene) Run(scene, target, call, target.Kind?.Release);
        target.Free();
    }

    private static bool RunIfOpen(tlr_object_call* call, Func<ObjectKind, Delegate?> choose)
    {
        return SceneObject.From(call->data) is { Kind: { } kind, Scene: { Resource.IsClosed: false } scene } target
            && Run(scene, target, call, choose(kind));
    }

    private static bool Run(Scene scene, SceneObject target, tlr_object_call* raw, Delegate? callback)
    {
        if (scene.Context.HasFailure) return false;
        Point2 pixel = Interop.FromRaw(raw->pixel), cursor = Interop.FromRaw(raw->pointer);
        var call = new ObjectCall(scene, (ObjectId)raw->@object, target.Data, raw->seconds, pixel, cursor);
        try
        {
            (callback as Action<ObjectCall>)?.Invoke(call);
            return callback is Func<ObjectCall, bool> hit && hit(call);
        }
        catch (Exception exception)
        {
            scene.Context.Remember(exception);
            return false;
        }
    }
}
