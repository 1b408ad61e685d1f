namespace Tilelore;

public sealed unsafe partial class Scene
{
    private readonly HashSet<SceneObject> objects = [];

    /// <summary>Adds an object.</summary>
    public ObjectId Add(ObjectDef def)
    {
        using var scope = Context.Enter(Access.Edit);
        IntPtr scene = Context.Change(this);
        tlr_object_def* raw = Interop.WriteObjectDef(Interop.Required(def), Context);
        SceneObject? added = null;
        if (def.Kind != null || def.Data != null)
        {
            added = new SceneObject(Context, objects, def.Kind, def.Data) { Scene = this };
            raw->kind = SceneCallbacks.KindFor(added.Kind);
            raw->data = added.Pointer;
        }
        ulong id;
        Status status = Native.tlr_scene_add(scene, raw, &id);
        if (status < 0) added?.Free();
        return Context.Failed(status) ? throw Context.Error(status, Native.tlr_scene_error(scene)) : (ObjectId)id;
    }

    /// <summary>Returns the data that an object was added with.</summary>
    public object? DataOf(ObjectId target) => Find(target)?.Data;

    /// <summary>Returns the kind that an object was added with.</summary>
    public ObjectKind? KindOf(ObjectId target) => Find(target)?.Kind;

    /// <summary>Saves the scene exactly, with its walks. The names must cover all kinds, rules and data.</summary>
    public byte[] Save(SceneNames? names = null)
    {
        using var scope = Context.Enter(Access.Edit);
        IntPtr scene = Context.Change(this);
        Context.KeepFor(Resource);
        using var codec = new SceneCodec(Context, names);
        tlr_scene_names* raw = codec.Write();
        return Context.Save(
            (bytes, capacity, size) => Native.tlr_scene_save(scene, raw, bytes, capacity, size),
            Native.tlr_scene_error(scene));
    }

    /// <summary>Creates a scene from saved bytes, on a world that is as the saved scene's ground was.</summary>
    public static Scene Load(World world, byte[] bytes, SceneNames? names = null)
    {
        CallContext call = Interop.Required(world).Context;
        using var scope = call.Enter(Access.Edit);
        byte* saved = call.WriteBytes(Interop.Required(bytes), out int size);
        using var codec = new SceneCodec(call, names);
        return Create(codec, scene => Native.tlr_scene_load(call.World, codec.Write(), saved, (nuint)size, scene));
    }

    /// <summary>
    /// Copies the scene onto a clone of its world, as a save with <paramref name="names"/> and a load with
    /// <paramref name="cloneNames"/> would. The second names are needed only if the rules have sets of cells.
    /// </summary>
    public Scene Clone(World world, SceneNames? names = null, SceneNames? cloneNames = null)
    {
        CallContext call = Interop.Required(world).Context;
        using var other = call.EnterOther(Context);
        using var sourceScope = Context.Enter(Access.Edit);
        IntPtr source = Context.Change(this);
        Context.KeepFor(Resource);
        // Both directions report to the clone's world, whose call throws their exceptions.
        using var sourceCodec = new SceneCodec(Context, names) { Reporter = call };
        tlr_scene_names* sourceNames = sourceCodec.Write();
        using var scope = call.Enter(Access.Edit);
        using var codec = new SceneCodec(call, cloneNames ?? names);
        return Create(codec, scene => Native.tlr_scene_clone(source, sourceNames, call.World, codec.Write(), scene));
    }

    private static Scene Create(SceneCodec codec, CallContext.Creator create)
    {
        var scene = new Scene(codec.Context.CreateKeeping(create, static each => Native.tlr_scene_destroy(each)));
        foreach (SceneObject each in codec.Loaded.ToArray()) each.MoveTo(scene, scene.objects);
        return scene;
    }

    // Objects block cells, so the moment when a scene is collected must not decide when they stop.
    partial void OnCreated() => Resource.Pinned = this;

    private SceneObject? Find(ObjectId id)
    {
        using var scope = Context.Enter(Access.Edit);
        tlr_object_info* info;
        Status status = Native.tlr_scene_describe(Context.Change(this), (ulong)id, &info);
        if (status < 0) throw Context.Error(status, Native.tlr_scene_error(Resource.Pointer));
        return SceneObject.From(info->data);
    }
}
