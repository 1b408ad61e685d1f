namespace Tilelore;

public sealed partial class LoadOptions
{
    /// <summary>
    /// Reads the map and the files that it refers to, as from a game's content, and returns null for a file that
    /// does not exist. If this or <see cref="Files"/> is set, the disk is never read.
    /// </summary>
    public Func<string, byte[]?>? ReadFile { get; set; }

    /// <summary>Lists the names in a folder of <see cref="ReadFile"/>'s files, or returns null.</summary>
    public Func<string, IEnumerable<string>?>? ListFolder { get; set; }

    /// <summary>
    /// Decodes what .NET cannot: zstd, bzip2, xz and PNG. It returns the plain bytes, or null for an encoding that
    /// it lacks. The manual's page on formats gives the layout of a PNG's pixels.
    /// </summary>
    public Func<MapEncoding, byte[], byte[]?>? Decode { get; set; }
}

public sealed unsafe partial class World
{
    /// <summary>
    /// What was found in the file that the world was loaded from, such as warnings and a Tiled map's objects. It
    /// is null for a world that did not come from <see cref="Load(string, LoadOptions?)"/>.
    /// </summary>
    public FileDetails? Details { get; private set; }

    /// <summary>
    /// Loads a file, whose extension names its format, or creates a shape such as "sphere:radius=30,pattern=hex".
    /// Show the warnings of its <see cref="Details"/> to the map's author.
    /// </summary>
    public static World Load(string source, LoadOptions? options = null)
    {
        options ??= Defaults<LoadOptions>.Value;
        var call = new CallContext();
        using var scope = call.Enter(Access.Read);
        using var host = new MapHost(call, options);
        tlr_host callbacks = host.Describe();
        tlr_load_options* raw = Interop.WriteLoadOptions(options, call);
        IntPtr created = IntPtr.Zero, details = IntPtr.Zero;
        raw->host = &callbacks;
        raw->details = &details;
        Status status = Native.tlr_load(call.WriteText(Interop.Required(source)), raw, &created);
        if (call.Failed(status))
        {
            Native.tlr_file_details_destroy(details);
            Native.tlr_world_destroy(created);
            throw call.Error(status, null);
        }
        var world = new World(CallContext.AdoptWorld(created));
        world.Details = new(world.Context.Adopt(details, static each => Native.tlr_file_details_destroy(each)));
        return world;
    }
}
