namespace Tilelore;

public sealed unsafe partial class Crowd
{
    /// <summary>
    /// Creates a crowd from saved bytes. It plays on exactly as the saved crowd does, if the world and the listed
    /// rules are as they were, and the same movers are prepared.
    /// </summary>
    public static Crowd Load(World world, byte[] bytes, params PathOptions[] rules)
    {
        CallContext call = Interop.Required(world).Context;
        using var scope = call.Enter(Access.Edit);
        byte* saved = call.WriteBytes(Interop.Required(bytes), out int size);
        return new Crowd(call.CreateKeeping(
            (IntPtr* crowd) =>
            {
                tlr_path_options** list = call.WriteRules(rules, out nuint count);
                return Native.tlr_crowd_load(call.World, list, count, saved, (nuint)size, crowd);
            },
            static each => Native.tlr_crowd_destroy(each)));
    }

    /// <summary>Saves the crowd exactly. The list must have all the rules that its units were given.</summary>
    public byte[] Save(params PathOptions[] rules)
    {
        using var scope = Context.Enter(Access.Edit);
        IntPtr crowd = Context.Change(this);
        Context.KeepFor(Resource);
        tlr_path_options** list = Context.WriteRules(rules, out nuint count);
        return Context.Save(
            (bytes, capacity, size) => Native.tlr_crowd_save(crowd, list, count, bytes, capacity, size),
            Native.tlr_crowd_error(crowd));
    }
}
