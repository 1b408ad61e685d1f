using System.Runtime.InteropServices;

namespace Tilelore;

/// <summary>
/// Turns the kinds and data of a scene's objects into numbers for one save, and back for one load. A number has
/// the data in its low 32 bits, then a bit that says whether there is data, and then 1 + the kind's position.
/// </summary>
internal sealed unsafe class SceneCodec : IDisposable
{
    private const ulong HasData = 1UL << 32;
    private const int KindShift = 33;

    private static readonly NumberOfDelegate NumberOfInstance = NumberOf;
    private static readonly DataOfDelegate DataOfInstance = DataOf;

    private readonly SceneNames names;
    private readonly Callback callback;

    public SceneCodec(CallContext context, SceneNames? names)
    {
        (Context, Reporter, this.names) = (context, context, names ?? new());
        callback = new Callback(context) { Target = this };
    }

    [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
    private delegate ulong NumberOfDelegate(void* context, void* data);

    [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
    private delegate void* DataOfDelegate(void* context, ulong number);

    public CallContext Context { get; }

    /// <summary>The context whose running call throws the exceptions of the user's delegates.</summary>
    public CallContext Reporter { get; set; }

    public HashSet<SceneObject> Loaded { get; } = [];

    public tlr_scene_names* Write()
    {
        tlr_scene_names* raw = Context.Allocate<tlr_scene_names>(1);
        Interop.CheckDefaults(Native.tlr_scene_names_init(raw, (nuint)sizeof(tlr_scene_names)));
        raw->kinds = (tlr_object_kind**)Context.Allocate<IntPtr>(SceneCallbacks.KindCount);
        for (; raw->kind_count < SceneCallbacks.KindCount; raw->kind_count++)
        {
            raw->kinds[raw->kind_count] = SceneCallbacks.KindAt((int)raw->kind_count);
        }
        raw->rules = Context.WriteRules(names.Rules, out raw->rule_count);
        raw->number_of = Marshal.GetFunctionPointerForDelegate(NumberOfInstance);
        raw->data_of = Marshal.GetFunctionPointerForDelegate(DataOfInstance);
        raw->context = callback.Pointer;
        return raw;
    }

    public void Dispose() => callback.Free();

    [MonoPInvokeCallback(typeof(NumberOfDelegate))]
    private static ulong NumberOf(void* context, void* data)
    {
        SceneObject target = SceneObject.From(data)!;
        return Run(context, codec => codec.Encode(target));
    }

    [MonoPInvokeCallback(typeof(DataOfDelegate))]
    private static void* DataOf(void* context, ulong number)
    {
        return Run(context, codec => codec.Decode(number)) is { } loaded ? loaded.Pointer : null;
    }

    private static T? Run<T>(void* context, Func<SceneCodec, T> work)
    {
        var codec = (SceneCodec)Callback.From(context)!.Target!;
        if (codec.Reporter.HasFailure) return default;
        codec.Context.BeginCallback();
        codec.Reporter.BeginCallback();
        try
        {
            return work(codec);
        }
        catch (Exception exception)
        {
            codec.Reporter.Remember(exception);
            return default;
        }
        finally
        {
            codec.Reporter.EndCallback();
            codec.Context.EndCallback();
        }
    }

    private static ArgumentException Lacks(string what) => new($"The scene's names lack {what}.");

    private ulong Encode(SceneObject target)
    {
        int kind = target.Kind == null ? 0 : Array.IndexOf(names.Kinds, target.Kind) + 1;
        if (target.Kind != null && kind == 0) throw Lacks("the kind of an object");
        ulong data = target.Data == null ? 0 : HasData | (uint)(names.NumberOf ?? throw Lacks("NumberOf"))(target.Data);
        return ((ulong)kind << KindShift) | data;
    }

    private SceneObject Decode(ulong number)
    {
        int kind = (int)(number >> KindShift);
        if (kind > names.Kinds.Length) throw Lacks("the kind of an object");
        object? data = (number & HasData) == 0 ? null : (names.DataOf ?? throw Lacks("DataOf"))((int)number);
        return new SceneObject(Context, Loaded, kind == 0 ? null : names.Kinds[kind - 1], data);
    }
}
