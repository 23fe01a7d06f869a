import axios from 'axios';
import { fetch as undiciFetch } from 'undici';

const text = (response) => response.text();

/** Every way into the library, each as a function from a URL to the body. All follow redirects. */
export const DOORS = {
  fetch: (guard, url) => guard.fetch(url).then(text),
  fetchText: async (guard, url) => (await guard.fetchText(url)).text,
  'dispatcher with undici': ({ dispatcher }, url) => undiciFetch(url, { dispatcher }).then(text),
  'dispatcher with the global fetch': ({ dispatcher }, url) => fetch(url, { dispatcher }).then(text),
  'agents with axios': async ({ httpAgent, httpsAgent }, url) =>
    (await axios.get(url, { httpAgent, httpsAgent, proxy: false, responseType: 'text' })).data,
};

/** The error inside whatever a client wrapped it in. */
export const refusalIn = (error) => (error.cause ? refusalIn(error.cause) : error);
