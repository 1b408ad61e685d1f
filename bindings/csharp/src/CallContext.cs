using System.Runtime.CompilerServices;
using System.Runtime.ExceptionServices;

namespace Tilelore;

internal enum Access
{
    Read,
    Edit,
}

/// <summary>
/// The state that a world, or a surface that has no world, shares with all of its objects. Each call holds this
/// object's lock. This part has the lock, and the rules for calls that are made inside a callback.
/// </summary>
internal sealed unsafe partial class CallContext
{
    [ThreadStatic]
    private static CallContext?[]? pair;

    private Frame frame;
    private Keeper? keeper; // It holds what the running call is given, if that must outlast the call.
    private long serial;
    private int depth;
    private int callbackDepth;
    private ExceptionDispatchInfo? failure;

    /// <summary>Whether a callback has thrown an exception, which the running call will throw again.</summary>
    public bool HasFailure => failure != null;

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public Scope Enter(Access access)
    {
        Monitor.Enter(this);
        if (isClosed || (access == Access.Edit && callbackDepth > 0)) Refuse();
        return Push();
    }

    /// <summary>
    /// Locks several worlds. It never waits for one while it holds another, so threads that name them in different
    /// orders, or that hold one already in a callback, do not wait for each other.
    /// </summary>
    public static void LockAll(CallContext?[] all)
    {
        for (int first = 0, count; ; first = (first + count) % all.Length)
        {
            Monitor.Enter(all[first]!);
            for (count = 1; count < all.Length && Monitor.TryEnter(all[(first + count) % all.Length]!);) count++;
            if (count == all.Length) return;
            for (int i = 0; i < count; i++) Monitor.Exit(all[(first + i) % all.Length]!);
        }
    }

    /// <summary>Locks this world and another, for a call on this one that reads it. Call this before entering.</summary>
    public OtherScope EnterOther(CallContext other)
    {
        if (other == this) return default;
        CallContext?[] both = pair ??= new CallContext?[2];
        (both[0], both[1]) = (this, other);
        LockAll(both);
        both[0] = both[1] = null;
        try
        {
            return new OtherScope(this, other.Enter(Access.Read));
        }
        catch
        {
            Monitor.Exit(this);
            throw;
        }
        finally
        {
            Monitor.Exit(other);
        }
    }

    /// <summary>Starts a callback that the library makes in the middle of its work, so that it may only read.</summary>
    public void BeginCallback() => callbackDepth++;

    public void EndCallback() => callbackDepth--;

    public void Remember(Exception exception) => failure ??= ExceptionDispatchInfo.Capture(exception);

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public bool Failed(Status status) => status < 0 || failure != null;

    /// <summary>Throws a callback's exception if there is one, and otherwise returns the library's.</summary>
    public TileloreException Error(Status status, byte* text)
    {
        ThrowFailure();
        if (frame.Error != null && frame.Error->message[0] != 0) text = frame.Error->message;
        string message = Interop.ReadText(text != null && *text != 0 ? text : Native.tlr_status_text(status));
        return new TileloreException(status, NameOffMapCell(message));
    }

    public tlr_error* NewError()
    {
        frame.Error = Allocate<tlr_error>(1);
        frame.Error->message[0] = 0;
        return frame.Error;
    }

    private void ThrowFailure()
    {
        ExceptionDispatchInfo? thrown = failure;
        failure = null;
        thrown?.Throw();
    }

    private void Refuse()
    {
        bool wasClosed = isClosed;
        Monitor.Exit(this);
        throw wasClosed
            ? new ObjectDisposedException(World == IntPtr.Zero ? nameof(Surface) : nameof(World))
            : new InvalidOperationException("This callback may read and test sight, but not edit or search for paths.");
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private Scope Push()
    {
        var scope = new Scope(this, frame, keeper);
        depth++;
        keeper = null;
        frame.Error = null;
        if (callbackDepth == 0) frame.Serial = ++serial;
        return scope;
    }

    private void Exit(in Frame outer, Keeper? outerKeeper)
    {
        if (keeper != outerKeeper) keeper = outerKeeper;
        if (frame.Blocks != outer.Blocks) FreeBlocks(outer.Blocks);
        frame = outer;
        if (depth == 1 && needsTidying)
        {
            TidyAndExit();
            return;
        }
        depth--;
        Monitor.Exit(this);
    }

    private void TidyAndExit()
    {
        try
        {
            Tidy();
            ThrowFailure();
        }
        finally
        {
            depth--;
            Monitor.Exit(this);
        }
    }

    /// <summary>The extent of one call. Disposing it frees the call's arguments and releases the lock.</summary>
    public readonly struct Scope(CallContext context, Frame outer, Keeper? outerKeeper) : IDisposable
    {
        private readonly Frame outer = outer;

        public void Dispose() => context.Exit(in outer, outerKeeper);
    }

    public readonly struct OtherScope(CallContext? locked, Scope scope) : IDisposable
    {
        public void Dispose()
        {
            if (locked == null) return;
            Monitor.Exit(locked);
            scope.Dispose();
        }
    }

    /// <summary>What belongs to one call, and is restored when a nested call ends.</summary>
    public struct Frame
    {
        public int UsedBytes;
        public int Blocks;
        public long Serial;
        public tlr_error* Error;
    }
}
