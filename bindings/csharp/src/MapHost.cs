using System.Runtime.InteropServices;
using System.Text;

namespace Tilelore;

/// <summary>Gives the library's map readers their files and decoders during one load.</summary>
internal sealed unsafe class MapHost : IDisposable
{
    private static readonly ReadDelegate ReadFileInstance = ReadFile;
    private static readonly ReadDelegate ListFolderInstance = ListFolder;
    private static readonly DecodeDelegate DecodeInstance = Decode;

    private readonly Callback callback;
    private readonly LoadOptions options;
    private readonly bool readsDisk;

    public MapHost(CallContext context, LoadOptions options)
    {
        callback = new Callback(context) { Target = this };
        this.options = options;
        readsDisk = options.ReadFile == null && options.Files == null;
    }

    [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
    private delegate Status ReadDelegate(void* context, byte* path, IntPtr reply);

    [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
    private delegate Status DecodeDelegate(void* context, MapEncoding encoding, byte* bytes, nuint size, nuint limit, IntPtr reply);

    public tlr_host Describe()
    {
        tlr_host host;
        Interop.CheckDefaults(Native.tlr_host_init(&host, (nuint)sizeof(tlr_host)));
        host.context = callback.Pointer;
        host.decode = Marshal.GetFunctionPointerForDelegate(DecodeInstance);
        if (!readsDisk && options.ReadFile == null) return host;
        host.read_file = Marshal.GetFunctionPointerForDelegate(ReadFileInstance);
        host.list_folder = Marshal.GetFunctionPointerForDelegate(ListFolderInstance);
        return host;
    }

    public void Dispose() => callback.Free();

    [MonoPInvokeCallback(typeof(ReadDelegate))]
    private static Status ReadFile(void* context, byte* path, IntPtr reply)
    {
        return Answer(context, reply, Status.File, host =>
        {
            string name = Interop.ReadText(path);
            return host.readsDisk ? ReadFromDisk(name) : host.options.ReadFile?.Invoke(name);
        });
    }

    [MonoPInvokeCallback(typeof(ReadDelegate))]
    private static Status ListFolder(void* context, byte* path, IntPtr reply)
    {
        return Answer(context, reply, Status.File, host =>
        {
            string folder = Interop.ReadText(path);
            IEnumerable<string?>? names = host.readsDisk
                ? Directory.GetFileSystemEntries(folder.Length == 0 ? "." : folder).Select(Path.GetFileName)
                : host.options.ListFolder?.Invoke(folder);
            return names == null ? null : Encoding.UTF8.GetBytes(string.Concat(names.Select(name => name + '\0')));
        });
    }

    [MonoPInvokeCallback(typeof(DecodeDelegate))]
    private static Status Decode(void* context, MapEncoding encoding, byte* bytes, nuint size, nuint limit, IntPtr reply)
    {
        return Answer(context, reply, Status.Format, host =>
        {
            var data = new byte[checked((int)size)];
            Marshal.Copy((IntPtr)bytes, data, 0, data.Length);
            return Decoders.Decode(encoding, data, (long)Math.Min(limit, int.MaxValue))
                ?? host.options.Decode?.Invoke(encoding, data)
                ?? throw new MissingDecoderException(encoding);
        });
    }

    // A device has no length, and reading to its end might never finish.
    private static byte[] ReadFromDisk(string path)
    {
        using var reader = new BinaryReader(File.OpenRead(path));
        Stream stream = reader.BaseStream;
        if (!stream.CanSeek || stream.Length > int.MaxValue) throw new IOException("it is no regular file below 2 GiB");
        return reader.ReadBytes((int)stream.Length);
    }

    /// <summary>
    /// Replies with what <paramref name="work"/> gives. The library reports a missing or damaged file with its name,
    /// and any other exception is thrown again when the load returns.
    /// </summary>
    private static Status Answer(void* context, IntPtr reply, Status failure, Func<MapHost, byte[]?> work)
    {
        Callback callback = Callback.From(context)!;
        if (callback.Context.HasFailure) return failure;
        try
        {
            if (work((MapHost)callback.Target!) is not { } bytes) return failure;
            fixed (byte* first = bytes) return Native.tlr_reply_write(reply, first, (nuint)bytes.Length);
        }
        catch (Exception exception) when (Decoders.Explain(exception) is var (line, cause))
        {
            fixed (byte* text = Encoding.UTF8.GetBytes(cause + '\0')) Native.tlr_reply_explain(reply, (nuint)line, text);
            return exception is MissingDecoderException ? Status.Unsupported : failure;
        }
        catch (Exception exception)
        {
            callback.Context.Remember(exception);
            return failure;
        }
    }
}
