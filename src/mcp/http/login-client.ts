/** Who we are to an authorization server. With none of these, we register there anew. */
export interface LoginClient {
  /** Of a client that was registered beforehand. */
  id?: string;
  secret?: string;
  /** The https address of a client ID metadata document. */
  metadataUrl?: string;
  /** The redirect goes to `http://127.0.0.1:PORT/callback`. Default: a free port. */
  callbackPort?: number;
  /** Default: what the server asks for. */
  scope?: string;
}
