namespace Tilelore;

/// <summary>An error that the native library reported. The call has changed nothing.</summary>
public sealed class TileloreException : Exception
{
    internal TileloreException(Status status, string message) : base(message) => Status = status;

    /// <summary>The kind of error.</summary>
    public Status Status { get; }
}
