using System.IO.Compression;
using System.Text;
using System.Text.RegularExpressions;
using System.Xml;

namespace Tilelore;

internal sealed class MissingDecoderException(MapEncoding encoding)
    : IOException($".NET has no decoder for {encoding}, so give one in LoadOptions.Decode");

/// <summary>The decoders of .NET, with the replies that "Your own decoders" in docs/formats.md describes.</summary>
internal static class Decoders
{
    /// <summary>Returns the reply, or null for an encoding that .NET lacks.</summary>
    public static byte[]? Decode(MapEncoding encoding, byte[] data, long limit)
    {
        return encoding switch
        {
            MapEncoding.Xml => Tokens.FromXml(data),
            MapEncoding.Json => Tokens.FromJson(data),
            MapEncoding.Zlib => InflateZlib(data, limit),
            MapEncoding.Gzip => InflateGzip(data, limit),
            MapEncoding.Regex => MatchNames(data),
            _ => null,
        };
    }

    /// <summary>Returns the line and the cause if an exception is the fault of a file, and otherwise null.</summary>
    public static (long Line, string Cause)? Explain(Exception exception)
    {
        return exception switch
        {
            XmlException xml => (xml.LineNumber, xml.Message),
#if NET
            System.Text.Json.JsonException json => (json.LineNumber + 1 ?? 0, json.Message.Split(" LineNumber:")[0]),
#endif
            FileNotFoundException or DirectoryNotFoundException => (0, "there is no such file"),
            IOException or InvalidDataException or UnauthorizedAccessException => (0, exception.Message),
            _ => null,
        };
    }

    // .NET Standard has no ZLibStream, so this checks the header and the Adler-32 checksum of RFC 1950.
    private static byte[] InflateZlib(byte[] data, long limit)
    {
        bool hasHeader = data.Length >= 6 && (data[0] & 15) == 8 && ((data[0] << 8) | data[1]) % 31 == 0;
        if (!hasHeader) throw new InvalidDataException("the data has no zlib header");
        var deflated = new MemoryStream(data, 2, data.Length - 6);
        byte[] plain = ReadUpTo(new DeflateStream(deflated, CompressionMode.Decompress), limit);
        uint low = 1, high = 0;
        foreach (byte value in plain)
        {
            low = (low + value) % 65521;
            high = (high + low) % 65521;
        }
        uint checksum = data.Skip(data.Length - 4).Aggregate(0u, (sum, value) => (sum << 8) | value);
        return plain.Length > limit || checksum == ((high << 16) | low) ? plain : throw Damaged();
    }

    // GZipStream checks the CRC, but takes a file that was cut short for a whole one.
    private static byte[] InflateGzip(byte[] data, long limit)
    {
        byte[] plain = ReadUpTo(new GZipStream(new MemoryStream(data), CompressionMode.Decompress), limit);
        bool isWhole = data.Length >= 18 && BitConverter.ToInt32(data, data.Length - 4) == plain.Length;
        return plain.Length > limit || isWhole ? plain : throw Damaged();
    }

    private static InvalidDataException Damaged() => new("the compressed data is damaged, or ends early");

    /// <summary>Reads one byte more than the limit at most, by which the library knows that there is too much.</summary>
    private static byte[] ReadUpTo(Stream stream, long limit)
    {
        using (stream)
        {
            var plain = new MemoryStream();
            var buffer = new byte[16384];
            while (plain.Length <= limit)
            {
                int count = stream.Read(buffer, 0, (int)Math.Min(buffer.Length, limit + 1 - plain.Length));
                if (count == 0) break;
                plain.Write(buffer, 0, count);
            }
            return plain.ToArray();
        }
    }

    private static byte[] MatchNames(byte[] data)
    {
        string[] strings = Encoding.UTF8.GetString(data).Split('\0');
        var reply = new StringBuilder();
        try
        {
            var pattern = new Regex(strings[0], RegexOptions.CultureInvariant, TimeSpan.FromSeconds(1));
            foreach (string name in strings.Skip(1).Take(strings.Length - 2))
            {
                if (pattern.Match(name) is not { Success: true } match) continue;
                reply.Append(name).Append('\0').Append(match.Groups[1]).Append('\0').Append(match.Groups[2]).Append('\0');
            }
        }
        catch (Exception exception) when (exception is ArgumentException or RegexMatchTimeoutException)
        {
            throw new InvalidDataException(exception.Message);
        }
        return Encoding.UTF8.GetBytes(reply.ToString());
    }
}
